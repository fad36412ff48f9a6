// Names the functions of one file. Clang calls lambdas `$_N` and counts them across a whole source
// file, so a new one would rename all later ones. Here they are counted within their function.
#pragma once

#include <charconv>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/sampler/symbols/function_table.hpp>
#include <akin/detail/sampler/symbols/names.hpp>

namespace akin::detail::sampler {

class FunctionNames {
 public:
  explicit FunctionNames(const std::vector<Symbol>& symbols) : symbols_{symbols} {}

  /// A lambda that no symbol mentions, since it was inlined, gets no number.
  std::string of(std::string_view symbol) {
    if (!may_have_lambdas(symbol)) return source_name(symbol);
    const std::string name = full_name(symbol);
    std::string renamed;
    std::size_t copied = 0;
    for (const Lambda& lambda : lambdas_in(name)) {
      const std::set<std::size_t>& all = numbers()[lambda.scope];
      const auto own = all.find(lambda.number);
      renamed += name.substr(copied, lambda.begin - copied);
      renamed += own == all.end()
                     ? "{lambda}"
                     : fmt::format("{{lambda#{}}}", 1 + std::distance(all.begin(), own));
      copied = lambda.end;
    }
    return display_name(renamed + name.substr(copied));
  }

 private:
  using NumbersByScope = std::map<std::string, std::set<std::size_t>>;
  static constexpr std::string_view mark = "$_";

  /// One `SCOPE::$_N` in a name. `begin` and `end` are those of `$_N`.
  struct Lambda {
    std::string scope;
    std::size_t number;
    std::size_t begin;
    std::size_t end;
  };

  /// Returns the qualified name with which the text ends, such as "Grid::solve(int) const::".
  static std::string_view last_scope_in(std::string_view text) {
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
      const char c = text[i];
      depth += (c == ')' || c == '>' ? 1 : 0) - (c == '(' || c == '<' ? 1 : 0);
      if (depth < 0 || (depth == 0 && c == ' ' && !starts_with(text.substr(i), " const::")))
        return text.substr(i + 1);
    }
    return text;
  }

  static std::vector<Lambda> lambdas_in(std::string_view name) {
    std::vector<Lambda> lambdas;
    for (std::size_t at = 0; (at = name.find(mark, at)) != name.npos; ++at) {
      const std::string_view scope = last_scope_in(name.substr(0, at));
      std::size_t number = 0;
      const auto [end, error] =
          std::from_chars(name.data() + at + mark.size(), name.data() + name.size(), number);
      if (error == std::errc{} && (scope.empty() || ends_with(scope, "::")))
        lambdas.push_back(
            {std::string{scope}, number, at, static_cast<std::size_t>(end - name.data())});
    }
    return lambdas;
  }

  NumbersByScope& numbers() {
    if (numbers_) return *numbers_;
    NumbersByScope& found = numbers_.emplace();
    for (const Symbol& symbol : symbols_) {
      if (!may_have_lambdas(symbol.name)) continue;
      for (const Lambda& lambda : lambdas_in(full_name(symbol.name)))
        found[lambda.scope].insert(lambda.number);
    }
    return found;
  }

  static bool may_have_lambdas(std::string_view symbol) {
    return starts_with(symbol, "_Z") && symbol.find(mark) != symbol.npos;
  }

  const std::vector<Symbol>& symbols_;
  std::optional<NumbersByScope> numbers_;  // absent until a lambda is named
};

}  // namespace akin::detail::sampler
