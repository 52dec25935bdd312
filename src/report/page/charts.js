"use strict";

const COLORS = [MODEL, "#e08a1e", "#2a9d78", "#d1495b", "#a05cc0", "#8895a7", "#17a8c4", "#8a5a2b",
  "#d96fb0", "#8a9a1b"];
const BAND_OPACITIES = ["33", "14"];
const FEWEST_SECTIONS_FOR_CONTENTS = 7;

function traces({ name, style, x: places, y, bands }, color) {
  const x = places.map((place) => (typeof place === "string" ? plotText(place) : place));
  const trace = line(x, y, { name, color, width: 1.8, dash: style === "dashed" ? "dash" : undefined });
  if (style === "bars" || style === "points") {
    const [{ low, high } = {}] = bands;
    const errorBars = low && { array: high.map((value, i) => value - y[i]),
      arrayminus: low.map((value, i) => y[i] - value), thickness: 1, width: 2,
      color: style === "bars" ? TRUTH : color };
    return [{ ...trace, ...(style === "bars" ? { type: "bar" } : { mode: "markers" }), error_y: errorBars }];
  }
  if (style === "line_and_points") trace.mode = "lines+markers";
  return [...bands.map(({ low, high }, i) => band(x, low, high, color + BAND_OPACITIES[Math.min(i, 1)])), trace];
}

function axis({ title, log, range }) {
  return { title, ...(log ? LOGARITHMIC : {}),
    ...(range.length === 2 ? { range: log ? range.map(Math.log10) : range } : {}) };
}

function chartPanels(charts) {
  const named = (series) => [...new Set(series.map(({ name }) => name).filter(Boolean))];
  const names = named(charts.flatMap(({ series }) => series));
  const color = (name) => COLORS[Math.max(names.indexOf(name), 0) % COLORS.length];
  const panels = charts.map(({ title, hint, x, y, series }) => {
    const categories = series.some((one) => typeof one.x[0] === "string");
    const scattered = series.some(({ style }) => style === "points");
    const node = panel(title, hint, series.flatMap((one) => traces(one, color(one.name))), axis(y),
      { ...axis(x), ...(categories ? { type: "category" } : {}) }, scattered ? { hovermode: "closest" } : {});
    node.append(element("div", "legend", ...legendKeys(named(series).map((name) => ({ name, color: color(name) })))));
    return node;
  });
  return element("div", charts.length % 3 === 0 || charts.length > 4 ? "panels" : "panels wide", ...panels);
}

function section({ title, paragraphs, warnings, charts, tables, code }, index) {
  const node = element("section", "charts", element("h2", "", title), ...paragraphs.map((text) => element("p", "", text)));
  node.id = `section-${index + 1}`;
  if (warnings.length > 0) {
    node.append(element("ul", "findings", ...warnings.map((text) => element("li", "warning", text))));
  }
  if (charts.length > 0) node.append(chartPanels(charts));
  for (const { caption, cells } of tables) {
    node.append(element("p", "hint", caption), element("div", "scroll", table(cells)));
  }
  if (code) node.append(element("pre", "", code));
  return node;
}

document.title = data.title;
document.getElementById("title").append(data.title);
document.getElementById("lead").append(data.lead);
document.getElementById("tiles").append(...data.tiles.map(({ value, label }) => tile(value, label)));
const sections = data.sections.map(section);
document.querySelector("main").append(...sections);
if (sections.length >= FEWEST_SECTIONS_FOR_CONTENTS) {
  document.getElementById("contents").append(...sections.map(({ id }, i) =>
    Object.assign(element("a", "", data.sections[i].title), { href: `#${id}` })));
}
