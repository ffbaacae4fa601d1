// The dashboard's charts. History is fetched once; after that each update of
// the page brings the newest figures in an attribute.
"use strict";

(() => {
  const figures = document.getElementById("figures");
  if (!figures) return;

  const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
  const bytes = (n) => (n >= 1e6 ? `${short(n / 1e6)} MB` : `${short(n / 1e3)} kB`);
  const millis = (n) => (n >= 1000 ? `${short(n / 1000)} s` : `${short(n)} ms`);
  const clock = (seconds, timeStyle) => new Date(seconds * 1000).toLocaleTimeString([], { timeStyle, hourCycle: "h23" });
  const charts = {
    players: { keys: ["players"], colour: "#14a394", format: short, least: 4, whole: true },
    tick: { keys: ["tick_ms"], colour: "#6d7ff2", format: millis, least: 1 },
    traffic: { keys: ["bytes_out", "bytes_in"], labels: ["out", "in"], colour: "#d98a1f", format: bytes, least: 1000 },
    lag: { keys: ["save_lag_ms"], colour: "#c565c9", format: millis, least: 10 },
  };

  let series = null; // as the server sent it: the span and step in seconds, and the items
  let loading = false;
  const timeOf = (item) => Date.parse(item.at) / 1000;

  // uPlot's columns, with a null wherever nothing was recorded.
  function columns(keys) {
    const data = [[], ...keys.map(() => [])];
    for (const item of series.items) {
      const [time, previous] = [timeOf(item), data[0].at(-1)];
      if (time - previous > series.step * 2 + 3) data.forEach((column, i) => column.push(i ? null : previous + 1));
      data.forEach((column, i) => column.push(i ? item[keys[i - 1]] : time));
    }
    return data;
  }

  function create(element, chart) {
    const readout = Object.assign(document.createElement("div"), { className: "readout" });
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const axis = { stroke: () => getComputedStyle(element).color, font: "11px system-ui", ticks: { show: false }, gap: 4 };
    element.removeAttribute("aria-busy");
    const plot = new uPlot({
      ...size(),
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, sync: { key: "figures" } },
      scales: {
        // A history that has only just begun is not squeezed into a corner.
        x: { range: (_, first, last) => [Math.min(first, last - series.span / 5), last] },
        y: { range: (_, low, high) => [0, Math.max(high * 1.1, chart.least)] },
      },
      axes: [
        {
          ...axis, size: 22, space: 48, grid: { show: false },
          incrs: [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60),
          values: (_, times) => times.map((t) => clock(t, "short")),
        },
        {
          ...axis, size: 44, space: 28, grid: { stroke: "#8884", width: 1 },
          values: (_, values) => values.map((v) => (chart.whole && v % 1 ? "" : v ? chart.format(v) : "0")),
        },
      ],
      series: [{}, ...chart.keys.map((_, i) => ({
        stroke: i ? "#8a9799" : chart.colour, fill: i ? null : chart.colour + "26", width: 1.5, points: { show: false },
      }))],
      hooks: {
        setCursor: [({ cursor: { idx }, data: [times, ...rows] }) => {
          const values = rows.map((row, i) => `${chart.format(row[idx])} ${chart.labels?.[i] ?? ""}`.trim());
          readout.textContent = rows[0][idx] == null ? "" : `${clock(times[idx], "medium")} · ${values.join(", ")}`;
        }],
      },
    }, columns(chart.keys), element);
    element.append(readout);
    new ResizeObserver(() => plot.setSize(size())).observe(element);
    return plot;
  }

  function draw() {
    for (const element of figures.querySelectorAll("[data-plot]")) {
      const chart = charts[element.dataset.plot];
      if (chart.plot) chart.plot.setData(columns(chart.keys));
      else chart.plot = create(element, chart);
    }
  }

  async function load() {
    loading = true;
    series = await fetch(figures.dataset.source).then((reply) => (reply.ok ? reply.json() : null)).catch(() => null);
    if (series) add(JSON.parse(figures.dataset.now));
    loading = false;
  }

  // A point that stands for a minute keeps the highest figures of it, as the
  // server's do, and the latest traffic.
  function add(now) {
    const last = series.items.at(-1);
    if (last && timeOf(now) - timeOf(last) < series.step) {
      for (const key of ["players", "tick_ms", "save_lag_ms"]) now[key] = Math.max(now[key], last[key]);
      Object.assign(last, now, { at: last.at });
    } else {
      series.items.push(now);
    }
    while (timeOf(now) - timeOf(series.items[0]) > series.span) series.items.shift();
    draw();
  }

  new MutationObserver(() => {
    if (loading) return;
    const now = JSON.parse(figures.dataset.now);
    // After a pause, as in a hidden tab, the server has what was missed.
    if (!series || timeOf(now) - timeOf(series.items.at(-1)) > series.step + 3) load();
    else add(now);
  }).observe(figures, { attributeFilter: ["data-now"] });
  load();
})();
