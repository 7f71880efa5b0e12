// The three charts of a job's course, drawn by Chart.js.

import { h } from "./dom.js";
import { clock, count, moment, percent, size } from "./format.js";
import { t } from "./language.js";

const TICKS = 5;
const FEW_POINTS = 3; // A line this short would hardly show without its dots.
const RECENT_POINTS = 5;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];

const total = (points, name) => points.reduce((sum, point) => sum + point[name], 0);
const harvest = (points) =>
  total(points, "fetched") ? total(points, "kept") / total(points, "fetched") : null;

// The last point may hold only part of a second, and would show as a fall in speed.
const perSecond = (name) => (point, index, points) =>
  points.length > FEW_POINTS && index === points.length - 1 ? null : point[name] / point.seconds;

const CHARTS = [
  {
    title: "chart.harvest",
    format: percent,
    top: 1,
    lines: {
      "chart.soFar": (_, index, points) => harvest(points.slice(0, index + 1)),
      "chart.lately": (_, index, points) =>
        harvest(points.slice(Math.max(0, index + 1 - RECENT_POINTS), index + 1)),
    },
  },
  { title: "chart.speed", format: count, lines: { kept: perSecond("kept"), fetched: perSecond("fetched") } },
  { title: "chart.bytes", format: size, lines: { downloaded: perSecond("bytes") } },
];

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Returns the charts' element, and a function that shows a history in them. */
export function charts(signal) {
  const parts = CHARTS.map((kind) => chart(kind, signal));
  const element = h(
    "div.columns",
    parts.map((part) => part.element),
  );
  return { element, show: ({ points }) => parts.forEach((part) => part.show(points)) };
}

function chart(kind, signal) {
  const canvas = h("canvas", { role: "img", "aria-label": t(kind.title) });
  const waiting = h("p.soft.small", t("chart.empty"));
  let drawn;
  let shown;
  signal.addEventListener("abort", () => drawn?.destroy());

  function show(points) {
    waiting.hidden = points.length > 0;
    const content = JSON.stringify([points, colour("ink")]);
    if (content === shown || !points.length) return;
    shown = content;
    drawn ??= new Chart(canvas, { type: "line" });
    drawn.data.datasets = datasets(kind, points);
    drawn.options = options(kind, points);
    drawn.update("none");
    const latest = drawn.data.datasets.map(
      ({ label, data }) => `${label} ${kind.format(data.findLast(({ y }) => y != null)?.y ?? 0)}`,
    );
    canvas.ariaLabel = `${t(kind.title)}: ${latest.join(", ")}`;
  }
  return {
    element: h("figure.card.stack.tight", h("h2", t(kind.title)), h("div.chart", canvas, waiting)),
    show,
  };
}

function datasets(kind, points) {
  return Object.entries(kind.lines).map(([name, valueOf], order) => ({
    label: t(name),
    data: points.map((point, index) => ({
      x: point.elapsed,
      y: valueOf(point, index, points),
      time: point.time,
    })),
    borderColor: colour(order ? "soft" : "accent"),
    backgroundColor: order ? colour("soft") : `${colour("accent")}1c`,
    fill: !order,
    borderWidth: order ? 1 : 2,
    pointRadius: points.length <= FEW_POINTS ? 2 : 0,
    cubicInterpolationMode: "monotone",
    spanGaps: true,
  }));
}

function options(kind, points) {
  const end = Math.max(1, points.at(-1).elapsed);
  const stepSize = ROUND_SECONDS.find((seconds) => end / seconds < TICKS);
  const ticks = { color: colour("soft"), font: { size: 11 }, maxRotation: 0 };
  const callbacks = {
    title: ([{ raw }]) => (raw.time ? `${clock(raw.x)} · ${moment(raw.time * 1000)}` : clock(raw.x)),
    label: ({ dataset, raw }) => `${dataset.label}: ${raw.y == null ? "–" : kind.format(raw.y)}`,
  };
  return {
    animation: false,
    responsive: true,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    scales: {
      x: {
        type: "linear",
        min: 0,
        max: end,
        grid: { display: false },
        border: { color: colour("line") },
        ticks: { ...ticks, stepSize, includeBounds: false, callback: clock },
      },
      y: {
        min: 0,
        max: kind.top,
        grid: { color: colour("line"), drawTicks: false },
        border: { display: false },
        ticks: {
          ...ticks,
          padding: 6,
          maxTicksLimit: TICKS,
          stepSize: kind.top && kind.top / (TICKS - 1),
          callback: kind.format,
        },
      },
    },
    plugins: {
      legend: { align: "end", labels: { color: colour("soft"), boxWidth: 12, boxHeight: 0 } },
      tooltip: { callbacks, displayColors: false },
    },
  };
}
