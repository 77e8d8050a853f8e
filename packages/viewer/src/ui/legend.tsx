import type { Legend } from '@orrery/sim-drawer/core';
import type { JSX } from 'preact';
import { cssColor } from '../world/marks.js';

export function LegendCard({
  legend: { title, scale, swatches },
  startsOpen,
}: {
  readonly legend: Legend;
  readonly startsOpen: boolean;
}): JSX.Element {
  return (
    <details class="card legend" aria-label="Legend" open={startsOpen}>
      <summary class="clipped">
        {title} {scale && <span class="muted">{scale.unit}</span>}
      </summary>
      {scale && (
        <div class="scale">
          <div
            class="ramp"
            style={{ background: `linear-gradient(to right, ${scale.colors.map(cssColor).join()})` }}
          />
          {scale.ticks.map(({ fraction, label }) => (
            <span key={label} style={{ left: `${100 * fraction}%` }}>
              {label}
            </span>
          ))}
        </div>
      )}
      <ul>
        {swatches.map(({ label, color }) => (
          <li key={label} class="row">
            <span class="swatch" style={{ background: cssColor(color) }} />
            {label}
          </li>
        ))}
      </ul>
    </details>
  );
}
