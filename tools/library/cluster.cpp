// The part of libakin that holds clustering.
#include <akin/detail/cluster/agreement.ipp>
#include <akin/detail/cluster/cluster.ipp>
#include <akin/detail/cluster/feature_matrix.ipp>
#include <akin/detail/cluster/kmeans.ipp>
#include <akin/detail/cluster/linkage.ipp>
#include <akin/detail/cluster/pairwise.ipp>
#include <akin/detail/cluster/pca.ipp>
#include <akin/detail/cluster/scores.ipp>
