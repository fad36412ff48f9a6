// The part of libakin that holds the readers and writers of files.
#include <akin/detail/collect/store/parts_folder.ipp>
#include <akin/detail/formats/caliper/writer.ipp>
#include <akin/detail/formats/cluster_labels.ipp>
#include <akin/detail/formats/csv/kernel_pairs.ipp>
#include <akin/detail/formats/csv/table_writer.ipp>
#include <akin/detail/formats/json/profile.ipp>
#include <akin/detail/formats/load_any.ipp>
#include <akin/detail/formats/load_timings.ipp>
#include <akin/detail/formats/merge_files.ipp>
#include <akin/detail/formats/report_file.ipp>
