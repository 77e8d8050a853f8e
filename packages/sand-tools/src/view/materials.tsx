import { Section, Select, set, useReading } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import type { Material, Rect, SandState } from './state.js';

interface Props {
  readonly state: SandState;
}

/** The colour that most of its cells have. */
function colorOf({ palette, texture }: Material): string {
  const digits = [...(texture?.join('') ?? '0')].sort();
  return palette[Number.parseInt(digits[digits.length >> 1]!, 36)]!.slice(0, 7);
}

export function MaterialPicker({ state }: Props): JSX.Element | false {
  const { material, materials } = state;
  return (
    material !== undefined && (
      <Select
        label="Material"
        value={material}
        options={materials.map(({ name }) => [name, name])}
        onChange={set(state.materialName)}
      />
    )
  );
}

/** Every material by name, with how much of it is in view. A click chooses it. */
export function MaterialList({ state, rect }: Props & { readonly rect: Rect }): JSX.Element {
  const counts = useReading({ op: 'countSand', member: state.member, rect })?.counts ?? {};
  return (
    <Section title="Materials in view">
      <div class="sand-materials">
        {state.materials.map((material) => (
          <button
            key={material.name}
            type="button"
            class="plain"
            aria-pressed={material.name === state.material}
            onClick={() => set(state.materialName)(material.name)}
          >
            <span class="swatch" style={{ background: colorOf(material) }} />
            <span class="clipped">{material.name}</span>
            <span class="muted">
              {Object.hasOwn(counts, material.name) && counts[material.name]!.toLocaleString('en')}
            </span>
          </button>
        ))}
      </div>
    </Section>
  );
}
