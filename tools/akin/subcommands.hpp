// The subcommands. Each has a source file of its name, with its arguments, flags and action.
#pragma once

#include "common/command.hpp"

namespace akin::command {

void add_doctor(Command& command);
void add_run(Command& command);
void add_show(Command& command);
void add_match(Command& command);
void add_explain(Command& command);
void add_coverage(Command& command);
void add_cluster(Command& command);
void add_agreement(Command& command);
void add_sizes(Command& command);
void add_distances(Command& command);
void add_pca(Command& command);
void add_diff(Command& command);
void add_report(Command& command);
void add_predict(Command& command);
void add_place(Command& command);
void add_portability(Command& command);
void add_convert(Command& command);
void add_merge(Command& command);
void add_join(Command& command);

}  // namespace akin::command
