"use strict";

// What every page shares. Users' text enters the page only as text nodes, or by plotText.

const data = JSON.parse(document.getElementById("data").textContent);
const MODEL = "#1766c9";
const TRUTH = "#1b2430";

// Elements

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const tile = (value, label) => element("div", "tile", element("b", "", value), element("span", "", label));

// A section with nothing to show is dropped.
function fill(id, children) {
  const node = document.getElementById(id);
  if (children.length === 0) node.closest("section").remove();
  node.append(...children);
}

function table([header, ...rows], { textColumns = [], chosen = -1 } = {}) {
  const cells = (tag, row) =>
    row.map((cell, i) => element(tag, textColumns.includes(i) ? "text" : "", cell));
  return element("table", "", element("tr", "", ...cells("th", header)),
    ...rows.map((row, i) => element("tr", i === chosen ? "chosen" : "", ...cells("td", row))));
}

function legendKeys(keys) {
  return keys.map(({ name, color, band }) => {
    const swatch = element("i", band ? "band" : "");
    swatch.style.background = color;
    return element("span", "", swatch, name);
  });
}

// Plots

// Plotly reads tags and entities in its labels.
const plotText = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

function line(x, y, { name, color, width = 1.5, dash }) {
  return { x, y, name: plotText(name), mode: x.length > 1 ? "lines" : "markers",
    line: { color, width, dash }, marker: { color } };
}

function band(x, low, high, fillcolor) {
  const known = x.map((_, i) => i).filter((i) => Number.isFinite(low[i]) && Number.isFinite(high[i]));
  const back = [...known].reverse();
  return { x: [...known, ...back].map((i) => x[i]),
    y: [...known.map((i) => low[i]), ...back.map((i) => high[i])],
    fill: "toself", fillcolor, mode: "none", hoverinfo: "skip" };
}

const level = (x, y, name) =>
  line([x[0], x.at(-1)], [y, y], { name, color: TRUTH, width: 1, dash: "dot" });

const LOGARITHMIC = { type: "log", exponentformat: "power", minexponent: 3, minorloglabels: "none" };

// Plots are drawn one to a task, so that the page shows at once.
let drawing = Promise.resolve();

function panel(title, hint, traces, yaxis = {}, xaxis = { title: "steps ahead" }, more = {}) {
  const plot = element("div", "plot");
  const axis = { gridcolor: "#edf0f5", zeroline: false, automargin: true, exponentformat: "e" };
  const titled = (one) => ({ text: plotText(one.title ?? ""), standoff: 6 });
  const layout = {
    margin: { l: 48, r: 8, t: 6, b: 38 },
    font: { family: "system-ui, sans-serif", size: 11, color: "#5d6b7c" },
    showlegend: false,
    hovermode: "x unified",
    xaxis: { ...axis, exponentformat: "none", ...xaxis, title: titled(xaxis) },
    yaxis: { ...axis, minexponent: 4, ...yaxis, title: titled(yaxis) },
    ...more,
  };
  drawing = drawing.then(() => new Promise((next) => setTimeout(next))).then(() =>
    plot.isConnected && Plotly.newPlot(plot, traces, layout, { displayModeBar: false, responsive: true }))
    .catch(console.error);
  return element("div", "", element("h3", "", title), ...(hint ? [element("p", "hint", hint)] : []), plot);
}
