// Turns plots and maps into Chart.js configurations, SVG and CSV.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#8c8c8c"];
const heat = [[20, 11, 52], [87, 16, 110], [159, 42, 99], [221, 81, 58], [252, 165, 10], [246, 240, 130]];

const brief = (value) => (value !== 0 && Math.abs(value) < 1e-3 ? Number(value.toPrecision(3)).toExponential() : String(Number(value.toPrecision(5))));

function shade(stops, share) {
  const place = Math.min(Math.max(share, 0), 0.9999) * (stops.length - 1);
  const [from, to] = stops.slice(Math.floor(place));
  return from.map((value, i) => Math.round(value + (place % 1) * (to[i] - value)));
}

function scaleOf(axis) {
  const isDecade = (value) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-6;
  const isNarrow = (ticks) => ticks.at(-1).value < 30 * ticks[0].value;
  return { type: axis.log ? "logarithmic" : "linear", title: { display: true, text: axis.label },
    ticks: { maxRotation: 0, callback: (value, _, ticks) => (!axis.log || isDecade(value) || isNarrow(ticks) ? brief(value) : null) } };
}

function datasetsOf(series) {
  const colour = palette[series.colour % palette.length];
  const common = { label: series.name, borderColor: colour, backgroundColor: colour, borderWidth: 1.6, pointRadius: 0, showLine: true };
  const points = (y) => y.map((value, i) => ({ x: series.x[i], y: value }));
  switch (series.style) {
    case "bars":
      return [{ ...common, data: series.y, borderWidth: 0, maxBarThickness: 46, low: series.low, high: series.high }];
    case "band":
      return [{ ...common, label: "", data: points(series.low), borderWidth: 0, borderColor: "transparent" },
        { ...common, data: points(series.high), borderWidth: 0, borderColor: "transparent", backgroundColor: `${colour}38`, fill: "-1" }];
    case "points":
      return [{ ...common, data: points(series.y), showLine: false, pointRadius: series.y.length > 60 ? 1.5 : 3.5, borderWidth: 0,
        borderColor: "transparent", backgroundColor: `${colour}b0`, order: 1 }];
    default:
      return [{ ...common, data: points(series.y), borderDash: series.style === "dashes" ? [6, 4] : [] }];
  }
}

const whiskers = {
  id: "whiskers",
  afterDatasetsDraw({ ctx, scales, data, _metasets: metas }) {
    Object.assign(ctx, { strokeStyle: "#1c2430", lineWidth: 1.2 });
    data.datasets.forEach((dataset, d) => dataset.low?.forEach((low, i) => {
      if (low === null || metas[d].hidden) return;
      const { x } = metas[d].data[i];
      const ends = [Math.max(low, scales.y.min), dataset.high[i]].map((value) => scales.y.getPixelForValue(value));
      ctx.beginPath();
      for (const y of ends) { ctx.moveTo(x - 4, y); ctx.lineTo(x + 4, y); }
      ctx.moveTo(x, ends[0]);
      ctx.lineTo(x, ends[1]);
      ctx.stroke();
    }));
  },
};

function plotConfig(plot) {
  const hasBars = plot.categories.length > 0;
  const datasets = plot.series.flatMap(datasetsOf);
  const y = scaleOf(plot.y);
  if (hasBars) y.suggestedMax = Math.max(...plot.series.flatMap((series) => [...series.high, ...series.y]));
  if (hasBars && plot.y.log) y.min = 10 ** Math.floor(Math.log10(Math.min(...plot.series.flatMap((s) => s.y).filter((v) => v > 0)) / 1.5));
  const x = hasBars ? { title: { display: true, text: plot.x.label }, ticks: { autoSkip: plot.categories.length > 40 } } : scaleOf(plot.x);
  const labels = { boxWidth: 14, boxHeight: 6, filter: (item) => item.text !== "" };
  return { type: hasBars ? "bar" : "scatter", data: { labels: plot.categories, datasets }, plugins: [whiskers],
    options: { animation: false, maintainAspectRatio: false, scales: { x, y }, interaction: { mode: "nearest", intersect: false },
      plugins: { legend: { display: datasets.length > 1 && datasets.length <= 24, labels } } } };
}

function mapConfig(map) {
  const [low, high] = [Math.min(...map.values), Math.max(...map.values)];
  const colour = (value) => `rgb(${shade(heat, (value - low) / (high - low || 1))})`;
  const data = map.values.map((value, i) => ({ x: map.xs[i % map.xs.length], y: map.ys[Math.floor(i / map.xs.length)], value }));
  const half = (values) => (values[1] - values[0]) / 2;
  const padded = (axis, values) => {
    const scale = scaleOf(axis);
    return { ...scale, ticks: { ...scale.ticks, includeBounds: false }, min: values[0] - half(values), max: values.at(-1) + half(values) };
  };
  const tiles = {
    id: "tiles",
    beforeDatasetsDraw({ ctx, scales, chartArea }) {
      const [width, height] = [chartArea.width / map.xs.length, chartArea.height / map.ys.length];
      for (const { x, y, value } of data) {
        ctx.fillStyle = colour(value);
        ctx.fillRect(scales.x.getPixelForValue(x) - width / 2, scales.y.getPixelForValue(y) - height / 2, width + 0.6, height + 0.6);
      }
    },
  };
  const levels = [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));
  const generateLabels = () => levels.map((value) => ({ text: brief(Number(value.toPrecision(3))), fillStyle: colour(value), lineWidth: 0 }));
  const dataset = { data, pointRadius: data.map((_, i) => (map.allowed[i] ? 2.5 : 0)), pointHitRadius: 8, backgroundColor: "#fff", borderColor: "#000" };
  return { type: "scatter", data: { datasets: [dataset] }, plugins: [tiles],
    options: { animation: false, maintainAspectRatio: false, scales: { x: padded(map.x, map.xs), y: padded(map.y, map.ys) },
      plugins: { tooltip: { callbacks: { afterLabel: (item) => brief(item.raw.value) } },
        legend: { onClick: null, title: { display: true, text: map.value.label }, labels: { boxWidth: 14, generateLabels } } } } };
}

const configOf = (part) => (part.kind === "map" ? mapConfig(part) : plotConfig(part));

function svgOf(part) {
  const context = new SvgContext(640, 420);
  const config = configOf(part);
  Object.assign(config.options, { responsive: false, devicePixelRatio: 1 });
  // Chart.js draws lines through Path2D, which cannot be read back, unless they are styled by segment.
  for (const dataset of config.data.datasets) dataset.segment = {};
  const chart = new Chart(context.canvas, { ...config, platform: Chart.BasicPlatform });
  context.svg.replaceChildren();
  chart.draw();
  const text = context.toString();
  chart.destroy();
  return text;
}

function csvOf(part) {
  // A spreadsheet would run text that starts like a formula.
  const cell = (value) => (typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : value ?? "");
  const rows = part.kind === "map"
    ? [[part.x.label, part.y.label, part.value.label], ...configOf(part).data.datasets[0].data.map(Object.values)]
    : [["series", part.x.label, part.y.label, "low", "high"],
      ...part.series.flatMap((s) => s.y.map((y, i) => [s.name, part.categories[i] ?? s.x[i], y, s.low[i], s.high[i]]))];
  return rows.map((row) => `${row.map(cell).join(",")}\n`).join("");
}
