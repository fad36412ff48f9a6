// The style sheet and the script of an HTML page. The script only sorts, hides and highlights what
// is in the page, and writes no text, so it needs no escaping.
#pragma once

namespace akin::detail::html {

inline constexpr const char* style = R"css(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 980px;
       margin: 0 auto; padding: 1rem 1rem 12rem; }
h1 { font-size: 1.5rem; margin: .5rem 0 0; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .2rem; }
h1, li, p, td, h3 { overflow-wrap: anywhere; }
.note { color: #595959; margin: .2rem 0 .6rem; }
#answer { background: #f0f6fa; border-left: 4px solid #0072b2; padding: .7rem 1rem; margin: 1rem 0; }
#answer p { margin: .25rem 0; }
#answer p:first-child { font-size: 1.15rem; font-weight: 600; }
.warning { background: #fdf5e6; border-left: 4px solid #e69f00; padding: .3rem 1rem; margin: .3rem 0; }
nav { margin: 1rem 0; display: flex; flex-wrap: wrap; gap: .1rem 1rem; }
a, .kernel { color: #005a8e; }
button { font: inherit; color: inherit; background: none; border: 0; padding: 0; cursor: pointer;
         text-align: inherit; }
input { font: inherit; padding: .3rem .5rem; margin: .3rem 0; width: 18rem; max-width: 90%; }
.scroll { max-height: 1120px; overflow: auto; border: 1px solid #e4e4e4; }
.scroll:has(table) { max-height: 30rem; }
svg { display: block; width: 100%; height: auto; min-width: 720px; }
table { border-collapse: collapse; width: 100%; font-size: 13px; }
th, td { padding: .2rem .6rem; text-align: left; border-bottom: 1px solid #eee; }
td:not(.number) { min-width: 6rem; }
td .kernel { min-width: 14rem; }
th { position: sticky; top: 0; background: #f4f4f4; }
th.number { white-space: normal; }
th[aria-sort=ascending]::after { content: " \25b2"; }
th[aria-sort=descending]::after { content: " \25bc"; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
[data-kernel] { cursor: pointer; }
button.picked, tr:has(td:first-child .picked) { background: #fff3c4; }
g.picked text { font-weight: bold; fill: #b34700; }
g.picked path { stroke: #000; stroke-width: 3; }
g.picked polyline { stroke: #000; stroke-width: 3; opacity: 1; }
aside { position: fixed; right: 1rem; bottom: 1rem; width: min(40rem, 85vw); max-height: 55vh;
        overflow: auto; background: #fff; border: 1px solid #999; padding: .3rem 1rem;
        box-shadow: 0 2px 14px #0004; }
aside h3 { margin: .4rem 2rem .2rem 0; max-height: 6rem; overflow: auto; }
aside li { margin: .3rem 0; }
#close { float: right; font-size: 1.4rem; }
@media print { .scroll, .scroll:has(table) { max-height: none; } aside, input, nav { display: none; } }
)css";

inline constexpr const char* script = R"js(
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function pick(kernel) {
  for (const node of all('[data-kernel]')) node.classList.toggle('picked', node.dataset.kernel === kernel);
  for (const card of all('[data-card]')) card.hidden = card.dataset.card !== kernel;
  for (const aside of all('aside')) aside.hidden = kernel === undefined;
}

function sortBy(heading) {
  const isNumber = heading.classList.contains('number');
  const before = heading.getAttribute('aria-sort');
  const rises = before ? before === 'descending' : !isNumber;
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', rises ? 'ascending' : 'descending');
  const collator = new Intl.Collator(undefined, {numeric: true});
  const order = (a, b) => isNumber ? a - b : collator.compare(a, b);
  const key = ({cells: {[heading.cellIndex]: cell}}) => isNumber ? cell.dataset.value : cell.textContent;
  const body = heading.closest('table').tBodies[0];
  const rows = [...body.rows].filter(row => key(row) !== undefined);
  body.prepend(...rows.sort((a, b) => (rises ? 1 : -1) * order(key(a), key(b))));
}

document.addEventListener('click', ({target}) => {
  if (target.closest('#close')) pick(undefined);
  else if (target.closest('th')) sortBy(target.closest('th'));
  else if (target.closest('[data-kernel]')) pick(target.closest('[data-kernel]').dataset.kernel);
});
document.addEventListener('keydown', ({key}) => key === 'Escape' && pick(undefined));
document.addEventListener('input', ({target}) => {
  const wanted = target.value.toLowerCase();
  for (const row of all('tbody tr', target.closest('section'))) {
    const names = all('[title]', row).map(node => node.title);
    row.hidden = ![...names, row.textContent].some(text => text.toLowerCase().includes(wanted));
  }
});
for (const link of all('a[download]')) {
  const svg = new XMLSerializer().serializeToString(link.closest('section').querySelector('svg'));
  link.href = URL.createObjectURL(new Blob([svg], {type: 'image/svg+xml'}));
}
)js";

}  // namespace akin::detail::html
