// A training's loss and margin, step by step.

import { COLOURS, chart, Plot } from "./charts.js";

for (const [measure, unchanged] of Object.entries({ loss: Math.LN2, margin: 0 })) {
  chart(measure, (/** @type {{ points: { split: string }[], chosen: number | null }} */ { points, chosen }) => {
    const of = (/** @type {string} */ split) => points.filter((point) => point.split === split);
    const place = { x: "step", y: measure };
    return {
      height: 240,
      marginLeft: 48,
      marginBottom: 36,
      ariaLabel: `The ${measure} at each step; the table of checkpoints has the figures`,
      x: { label: "Step", labelArrow: false, tickFormat: (/** @type {number} */ step) => (step % 1 ? "" : `${step}`) },
      y: { label: null, grid: true, nice: true },
      marks: [
        Plot.ruleY([unchanged], { strokeDasharray: "4 3" }),
        Plot.ruleX(chosen ? [chosen] : [], { stroke: COLOURS.good }),
        Plot.line(of("train"), { ...place, stroke: COLOURS.accent, strokeWidth: 1.2 }),
        Plot.dot(of("validation"), { ...place, fill: COLOURS.warm, r: 4.5 }),
      ],
    };
  });
}
