// The part of libakin that holds the analyses other than clustering.
#include <akin/detail/compare/basis.ipp>
#include <akin/detail/compare/explain.ipp>
#include <akin/detail/compare/similarity.ipp>
#include <akin/detail/coverage/coverage.ipp>
#include <akin/detail/coverage/select_runs.ipp>
#include <akin/detail/coverage/size_stability.ipp>
#include <akin/detail/diff/diff.ipp>
#include <akin/detail/match/match.ipp>
#include <akin/detail/portability/portability.ipp>
#include <akin/detail/portability/rank_correlation.ipp>
#include <akin/detail/predict/place.ipp>
#include <akin/detail/predict/predict.ipp>
#include <akin/detail/predict/stage_times.ipp>
