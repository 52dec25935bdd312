"use strict";

const BAND = "rgba(23, 102, 201, 0.22)";
const OUTER_BAND = "rgba(23, 102, 201, 0.09)";
const BASELINES = ["#8895a7", "#e08a1e", "#2a9d78", "#a05cc0", "#d1495b"];
const PANELS_PER_PAGE = 15;
const FEWEST_WINDOWS_FOR_COVERAGE = 10;

const contenders = [
  { scores: data.scores, name: "this model", color: MODEL, width: 2.5 },
  ...data.baselines.map((scores, i) => ({
    scores, name: scores.name, color: BASELINES[i % BASELINES.length], width: 1.5,
  })),
];

const figure = (value, missing = "diverged") =>
  value === null ? missing : String(Number(value.toPrecision(3)));
const whole = (value) => value.toLocaleString("en");
const count = (value, noun) => `${whole(value)} ${noun}${value === 1 ? "" : "s"}`;
const seconds = (steps) => (data.model.step ? ` (${figure(steps * data.model.step)} s)` : "");
const shortList = (items, most) =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

// Plots

function pagedPanels(items, makePanel) {
  const grid = element("div", "panels");
  const show = (first) => {
    grid.querySelectorAll(".plot").forEach((plot) => Plotly.purge(plot));
    grid.replaceChildren(...items.slice(first, first + PANELS_PER_PAGE).map(makePanel));
  };
  show(0);
  if (items.length <= PANELS_PER_PAGE) return [grid];
  const pages = element("select");
  pages.ariaLabel = "Channels to show";
  for (let first = 0; first < items.length; first += PANELS_PER_PAGE) {
    const last = Math.min(first + PANELS_PER_PAGE, items.length) - 1;
    pages.add(new Option(
      `${first + 1} to ${last + 1} of ${items.length}: ${items[first].name} … ${items[last].name}`, first));
  }
  pages.onchange = () => show(Number(pages.value));
  return [pages, grid];
}

// The model is drawn last, on top.
const compare = (makeLine) => contenders.map(makeLine).reverse();

// A curve that blows up must not flatten the others, so the axis ends at a few times `reference`.
function limitedAxis(reference, curves) {
  const known = reference.filter(Number.isFinite);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const [floor, ceiling] = [low - 5 * (high - low), high + 5 * (high - low)];
  const all = [...known, ...curves.flat().filter(Number.isFinite)];
  if (!(high > low) || all.every((value) => value >= floor && value <= ceiling)) return {};
  const least = all.reduce((a, b) => Math.min(a, b));
  const most = all.reduce((a, b) => Math.max(a, b));
  return { range: [Math.max(floor, least), Math.min(ceiling, most)] };
}

function percentileTraces(x, percentiles) {
  const own = percentiles(data.scores);
  return [
    band(x(data.scores), own.p65, own.p95, OUTER_BAND),
    band(x(data.scores), own.median, own.p65, BAND),
    ...compare((one) => line(x(one.scores), percentiles(one.scores).median, one)),
  ];
}

// Sections

function showHeader() {
  const { scores, trust, model } = data;
  fill("title", [`Forecasting ${shortList(model.columns.state, 5)}`]);
  fill("model", [`Model: ${data.verdict.model}.`]);
  const r2 = scores.mean_r2 === null ? "–" : scores.mean_r2 > -10 ? scores.mean_r2.toFixed(4) : figure(scores.mean_r2);
  fill("tiles", [
    tile(count(scores.horizon, "step"), `horizon${seconds(scores.horizon)}`),
    trust ? tile((trust.steps >= trust.checked_steps ? "≥ " : "") + count(trust.steps, "step"),
      `trusted horizon${seconds(trust.steps)}`) : tile("unknown", "trusted horizon"),
    tile(r2, `mean R² on ${data.scored_on} data`),
    tile(`${whole(scores.diverged)} of ${whole(scores.windows)}`, "windows diverged"),
    tile(`${figure(data.seconds)} s`, "to fit"),
  ]);
}

function showVerdict() {
  const { verdict } = data;
  fill("findings", verdict.findings.map(({ text, warning }) => element("li", warning ? "warning" : "", text)));
  fill("caption", [verdict.caption]);
  fill("errors", [table(verdict.table)]);
  fill("notes", data.notes.map((note) => element("li", "", note)));
}

function showDiagnosis() {
  const findings = data.inspection.findings.map(({ alarm, title, evidence, remedy }, i) =>
    element("li", alarm ? "warning" : "", element("h3", "", `${i + 1}. ${title}`),
      element("div", "", evidence), element("div", "", element("i", "", "Remedy: "), remedy)));
  const parts = findings.length > 0 ? [element("ul", "findings", ...findings)] : [];
  if (data.noise_table.length > 0) {
    parts.push(element("div", "pair",
      element("ul", "", ...data.measurement_lines.map((sentence) => element("li", "", sentence))),
      element("div", "scroll", table(data.noise_table))));
  }
  fill("diagnosis", parts);
}

function showCurves() {
  const { scores } = data;
  fill("legend", legendKeys([...contenders,
    { name: "to the 65th percentile", color: BAND, band: true },
    { name: "to the 95th", color: OUTER_BAND, band: true }]));
  const lowest = Math.max(-2, Math.min(0, ...scores.r2.filter(Number.isFinite)));
  const r2Axis = contenders.some((one) => one.scores.r2.some((value) => value < lowest - 0.5))
    ? { range: [lowest - 0.5, 1.05] } : {};
  const panels = [
    panel("Normalised error", "Mean over states of (error / range)², as the median over windows.",
      percentileTraces((one) => one.steps, (one) => one.error), LOGARITHMIC),
    panel("R²", "Share of the variance explained at each step, as a mean over states.",
      compare((one) => line(one.scores.steps, one.scores.r2, one)), r2Axis),
    panel("One-step error along the episodes", "The same error, one step ahead of each logged row.",
      percentileTraces((one) => one.one_step_error.rows, (one) => one.one_step_error), LOGARITHMIC,
      { title: "row in the episode" }),
  ];
  if (scores.coverage.length > 0 && scores.windows >= FEWEST_WINDOWS_FOR_COVERAGE) {
    panels.push(panel("Coverage of the bands", "Share of logged values inside the 90% bands.",
      [level(scores.steps, 0.9, "aim"), line(scores.steps, scores.coverage, contenders[0])],
      { range: [0, 1.02], tickformat: ".0%" }));
  }
  fill("curves", panels);
}

function showChannels() {
  const named = (channels, name) => channels?.find((channel) => channel.name === name);
  const channelPanel = ({ name }) => {
    const curve = (one) => named(one.scores.channels, name)?.rmse ?? [];
    const traces = compare((one) => line(one.scores.channel_steps, curve(one), one));
    const trust = named(data.trust?.channels, name);
    if (trust && traces.some(({ y }) => y.some((value) => value > trust.tolerance / 2))) {
      traces.unshift(level(data.scores.channel_steps, trust.tolerance, "tolerance"));
    }
    const sound = contenders.slice(0, 2).filter((one) => one.scores.diverged === 0);
    return panel(name, "", traces,
      { rangemode: "tozero", ...limitedAxis([0, ...sound.flatMap(curve)], contenders.map(curve)) });
  };
  fill("channels", [element("div", "legend", ...legendKeys(contenders)),
    ...pagedPanels(data.scores.channels, channelPanel)]);
  const missing = data.scores.diverged > 0 ? "diverged" : "–";
  fill("channel-table", [table([
    ["channel", "RMS error, last step", "RMS error, all steps", "mean R²", "tolerance", "trusted steps"],
    ...data.scores.channels.map((channel) => {
      const trust = named(data.trust?.channels, channel.name);
      return [channel.name, figure(channel.final_rmse, missing), figure(channel.mean_rmse, missing),
        channel.mean_r2?.toFixed(4) ?? missing, trust ? figure(trust.tolerance) : "–", trust?.steps ?? "–"];
    }),
  ])]);
}

// Adds whole turns to an angle, so that it crosses its wrap without a jump.
function unwrapped(state) {
  const angle = data.model.columns.angles.find(({ name }) => name === state.name);
  if (!angle) return state;
  const turn = angle.degrees ? 360 : 2 * Math.PI;
  const near = (value, other) =>
    value === null ? null : value - turn * Math.round((value - (other ?? value)) / turn);
  const follow = (values) => {
    let last = state.truth[0];
    return values.map((value) => (last = near(value, last)));
  };
  const forecast = follow(state.forecast);
  const shift = (edge) =>
    edge.map((value, i) => (value === null ? null : value + forecast[i] - state.forecast[i]));
  return { name: `${state.name} (unwrapped)`, truth: follow(state.truth), forecast,
    low: shift(state.low), high: shift(state.high) };
}

function showWindow(id, { episode, start, thinned, steps, states }) {
  if (steps.length === 0) return fill(id, []);
  const truth = { name: "logged", color: TRUTH, width: 1.2 };
  const forecast = { name: "forecast", color: MODEL, width: 2 };
  const keys = [truth, forecast];
  if (states[0].low.length > 0) keys.push({ name: "90% band", color: BAND, band: true });
  fill(id, [
    element("p", "hint", `Episode ${episode}, from row ${start}.` +
      (thinned ? ` Only ${steps.length} of its steps are drawn.` : "")),
    element("div", "legend", ...legendKeys(keys)),
    ...pagedPanels(thinned ? states : states.map(unwrapped), (state) => panel(state.name, "", [
      band(steps, state.low, state.high, BAND),
      line(steps, state.truth, truth),
      line(steps, state.forecast, forecast),
    ], data.scores.diverged > 0 ? limitedAxis(state.truth, [state.forecast]) : {})),
  ]);
}

function showSearch() {
  const errors = data.ingredients.map((one) => one.validation_error).filter(Number.isFinite);
  fill("ingredients", data.ingredients.flatMap(({ name, validation_error: error }) => {
    const bar = element("i", error === Math.min(...errors) ? "best" : "");
    bar.style.width = `${(100 * (error ?? 0)) / Math.max(...errors)}%`;
    return [element("span", "", name), element("div", "", bar), element("span", "", figure(error))];
  }));
  const rank = (candidate) => candidate.validation_error ?? Number.MAX_VALUE;
  const ranked = [...data.candidates].sort((a, b) => rank(a) - rank(b));
  fill("candidates", ranked.length === 0 ? [] : [table([
    ["model", "validation error", "parameters", "updates", ""],
    ...ranked.map((one) => [one.name, figure(one.validation_error), whole(one.parameters),
      whole(one.updates), [one.chosen ? "chosen" : "", one.remark].filter(Boolean).join("; ")]),
  ], { textColumns: [4], chosen: ranked.findIndex((one) => one.chosen) })]);
  fill("structure", data.structure.map((sentence) => element("li", "", sentence)));
}

function showData() {
  const { columns, step, history } = data.model;
  const roles = [
    ["states", columns.state], ["actions", columns.action], ["outputs", columns.output],
    ["angles", columns.angles.map(({ name, degrees }) => `${name} (${degrees ? "degrees" : "radians"})`)],
    ["quaternions", columns.quaternions.map((names) => `(${names.join(", ")})`)],
    ["step", step ? [`${figure(step)} s`] : []],
    ["history", [count(history, "past row")]],
  ].filter(([, names]) => names.length > 0);
  fill("columns", [table([["model", ""], ...roles.map(([role, names]) => [role, shortList(names, 60)])],
    { textColumns: [1] })]);
  fill("split", [table([["split", "rows", "logs", "which"], ...data.split.map((part) =>
    [part.role, whole(part.rows), whole(part.episodes.length), shortList(part.episodes, 30)])],
  { textColumns: [3] })]);
  fill("command", data.command ? [data.command] : []);
}

showHeader();
showVerdict();
showDiagnosis();
showCurves();
showChannels();
showWindow("median-window", data.median_window);
showWindow("worst-window", data.scores.windows > 1 ? data.worst_window : { steps: [] });
showSearch();
showData();
