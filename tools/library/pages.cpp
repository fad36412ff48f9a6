// The part of libakin that holds the reports as HTML.
#include <akin/detail/page/profile_page.ipp>
#include <akin/detail/portability/report/html.ipp>
