// Builds an HTML page that has its conclusions at the top, and figures and tables below them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/render/assets.hpp>
#include <akin/detail/render/markup.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::html {

/// A piece of HTML. Plain text converts to it only by being escaped, so a kernel's name can't
/// inject markup.
struct Markup {
  Markup() = default;
  Markup(std::string_view text) : html{escaped(text)} {}
  Markup(const std::string& text) : html{escaped(text)} {}
  Markup(const char* text) : html{escaped(text)} {}

  /// Wraps HTML without escaping it.
  static Markup trusted(std::string html) {
    Markup markup;
    markup.html = std::move(html);
    return markup;
  }

  std::string html;
};

inline Markup operator+(const Markup& a, const Markup& b) {
  return Markup::trusted(a.html + b.html);
}

inline Markup element(std::string_view tag, const Markup& content,
                      std::string_view attributes = "") {
  return Markup::trusted(fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, content.html));
}

/// Returns a kernel's name as HTML. A long name is shortened, and shown whole in a tooltip. If
/// `number` is given, a click selects that kernel.
inline Markup name_of_kernel(std::string_view name, std::optional<std::size_t> number = {}) {
  const std::string shown = shortened(name, 70);
  std::string attributes =
      shown != printable(name) ? fmt::format(R"( title="{}")", escaped(name)) : "";
  if (number) attributes += fmt::format(R"( class="kernel" data-kernel="{}")", *number);
  return element(number ? "button" : "span", shown, attributes);
}

struct Cell {
  Markup content;
  std::optional<double> value = {};  // The value by which a column of numbers is sorted.
};

inline Cell time_cell(std::optional<double> seconds) {
  return {duration_or_dash(seconds), seconds};
}
inline Cell share_cell(std::optional<double> share) { return {percent_text(share), share}; }
inline Cell value_cell(double value) { return {value_text(value), value}; }
inline Cell count_cell(double count) { return {fmt::format("{:.0f}", count), count}; }

/// An HTML table that the reader can sort and search.
class Table {
 public:
  /// A '#' in front of a heading marks a column of numbers, and is not shown.
  explicit Table(const std::vector<std::string>& headings) {
    for (const std::string& heading : headings) {
      const bool is_number = starts_with(heading, "#");
      classes_.emplace_back(is_number ? R"( class="number")" : "");
      head_ +=
          element("th", element("button", heading.substr(is_number ? 1 : 0)), classes_.back()).html;
    }
  }

  void add_row(std::vector<Cell> cells) {
    cells.resize(classes_.size());
    body_ += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string value =
          cells[i].value ? fmt::format(R"( data-value="{:.6g}")", *cells[i].value) : "";
      body_ += element("td", cells[i].content, classes_[i] + value).html;
    }
    body_ += "</tr>\n";
  }

  [[nodiscard]] bool empty() const { return body_.empty(); }
  [[nodiscard]] std::string html() const {
    return fmt::format("<table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table>", head_,
                       body_);
  }

 private:
  std::vector<std::string> classes_;
  std::string head_;
  std::string body_;
};

class Page {
 public:
  /// Adds a paragraph to the conclusions at the top.
  void say(const Markup& sentence) { answer_ += element("p", sentence).html; }

  /// Adds a warning, unless the page already has the same one.
  void warn(const std::string& message) {
    const std::string warning = element("p", shortened(message, 600), R"( class="warning")").html;
    if (warnings_.find(warning) == std::string::npos) warnings_ += warning;
  }

  /// Adds a section with the figure, if there is one.
  void add(std::optional<Figure> figure) {
    if (!figure) return;
    const Markup link =
        element("a", "Save as SVG", fmt::format(R"( download="{}.svg")", figure->name));
    add_section(figure->name, figure->title, figure->caption + " " + link, "", figure->svg);
    figures_.push_back(std::move(*figure));
  }

  /// Adds a section with the table, unless the table is empty.
  void add(std::string_view name, const std::string& title, const Markup& note,
           const Table& table) {
    if (table.empty()) return;
    add_section(name, title, note,
                R"(<input type="search" placeholder="Search" aria-label="Search">)", table.html());
  }

  /// Adds the card that pops up when the reader selects this kernel.
  void add_card(std::size_t kernel, const Markup& card) {
    cards_ += element("div", card, fmt::format(R"( data-card="{}" hidden)", kernel)).html + '\n';
  }

  /// Returns the finished page. Its content security policy forbids it to load anything.
  Report finish(const std::string& title, const std::string& origin) && {
    return {fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head>
<body><h1>{0}</h1><p class="note">{2}</p>
<div id="answer">{3}</div>{4}
<nav>{5}</nav>
{6}<aside hidden aria-live="polite"><button id="close" aria-label="Close">&times;</button>
{7}</aside>
<script>{8}</script></body></html>
)",
                        escaped(title), style, escaped(origin), answer_, warnings_, links_,
                        sections_, cards_, script),
            std::move(figures_)};
  }

 private:
  void add_section(std::string_view name, const std::string& title, const Markup& note,
                   std::string_view controls, const std::string& content) {
    links_ += element("a", title, fmt::format(R"( href="#{}")", name)).html;
    sections_ += fmt::format(
        R"(<section id="{}"><h2>{}</h2><p class="note">{}</p>{}<div class="scroll">{}</div></section>)"
        "\n",
        name, escaped(title), note.html, controls, content);
  }

  std::string answer_;
  std::string warnings_;
  std::string links_;
  std::string sections_;
  std::string cards_;
  std::vector<Figure> figures_;
};

}  // namespace akin::detail::html
