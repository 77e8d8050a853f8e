import type { Signal } from '@preact/signals';
import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Control<T> {
  readonly label: string;
  readonly value: T;
  onChange(value: NoInfer<T>): void;
}

interface Labelled {
  /** Keeps the label for screen readers alone. */
  readonly hidesLabel?: boolean;
}

export const set =
  <T,>(target: Signal<T>) =>
  (value: T): void => {
    target.value = value;
  };

export function Button(props: {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** Default: `outlined`. */
  readonly look?: 'outlined' | 'primary' | 'plain';
  readonly hidesLabel?: boolean;
  readonly shortcut?: string;
  readonly isPressed?: boolean;
  readonly isDisabled?: boolean;
  onClick(): void;
}): JSX.Element {
  const { label, icon: Icon, hidesLabel, shortcut, look = hidesLabel ? 'plain' : 'outlined' } = props;
  return (
    <button
      type="button"
      class={hidesLabel ? `${look} icon` : look}
      aria-label={label}
      aria-pressed={props.isPressed}
      title={shortcut ? `${label} (${shortcut})` : hidesLabel ? label : undefined}
      disabled={props.isDisabled}
      onClick={() => props.onClick()}
    >
      {Icon && <Icon size={hidesLabel ? 16 : 14} aria-hidden />}
      {!hidesLabel && <span>{label}</span>}
    </button>
  );
}

export function Select<T extends string | number>(
  props: Control<T> & Labelled & { readonly options: readonly (readonly [NoInfer<T>, string])[] },
): JSX.Element {
  const { label, value, options, onChange, hidesLabel } = props;
  return (
    <label class="field">
      {!hidesLabel && <span>{label}</span>}
      <select
        aria-label={label}
        title={hidesLabel ? label : undefined}
        value={String(value)}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex]![0])}
      >
        {options.map(([option, text]) => (
          <option key={option} value={String(option)}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Limits {
  readonly min?: number;
  readonly max?: number;
  readonly isWhole?: boolean;
}

/** Takes effect on Enter or on leaving it. What is not a number is dropped, and one beyond a limit takes the limit. */
export function NumberField(
  props: Control<number> & Labelled & Limits & { readonly unit?: string },
): JSX.Element {
  const { label, unit, min = -Infinity, max = Infinity, isWhole, hidesLabel } = props;
  // Held while typing, so that a running world does not overwrite it.
  const [draft, setDraft] = useState<string>();
  function commit(typed: number): void {
    setDraft(undefined);
    if (Number.isFinite(typed))
      props.onChange(Math.min(max, Math.max(min, isWhole ? Math.round(typed) : typed)));
  }
  return (
    <label class="field">
      {!hidesLabel && <span>{label}</span>}
      <input
        type="number"
        aria-label={unit ? `${label} (${unit})` : label}
        step={isWhole ? 1 : 'any'}
        value={draft ?? (isWhole ? props.value : Number(props.value.toPrecision(6)))}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onChange={({ currentTarget }) => commit(currentTarget.valueAsNumber)}
        onBlur={() => setDraft(undefined)}
      />
      {unit && <span class="unit">{unit}</span>}
    </label>
  );
}

export function VectorField<Vector extends { readonly x: number; readonly y: number }>(
  props: Control<Vector> & Limits,
): JSX.Element {
  const { label, value, onChange, ...limits } = props;
  return (
    <div class="field vector">
      <span>{label}</span>
      {Object.entries(value).map(([axis, part]) => (
        <NumberField
          key={axis}
          {...limits}
          label={`${label} ${axis}`}
          hidesLabel
          value={part}
          onChange={(typed) => onChange({ ...value, [axis]: typed })}
        />
      ))}
    </div>
  );
}

export function Slider(
  props: Control<number> & {
    readonly min: number;
    readonly max: number;
    readonly step?: number;
    readonly text?: string;
  },
): JSX.Element {
  const { label, value, min, max, step = 1, text = String(value) } = props;
  return (
    <label class="field slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        step={step}
        value={value}
        disabled={min >= max}
        onInput={({ currentTarget }) => props.onChange(currentTarget.valueAsNumber)}
      />
      <span class="value">{text}</span>
    </label>
  );
}

export function Toggle({ label, value, onChange }: Control<boolean>): JSX.Element {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={value}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      <span class="clipped">{label}</span>
    </label>
  );
}

/** A toggle for each of the labelled switches in a signal. */
export function Toggles<Switches extends object>(props: {
  readonly of: Signal<Switches>;
  readonly labels: { readonly [Key in keyof Switches]?: string };
}): JSX.Element[] {
  const switches = props.of.value;
  return Object.entries(props.labels as Record<string, string>).map(([key, label]) => (
    <Toggle
      key={key}
      label={label}
      value={switches[key as keyof Switches] === true}
      onChange={(isOn) => set(props.of)({ ...switches, [key]: isOn })}
    />
  ));
}

export function Section({
  title,
  children,
}: {
  readonly title: string;
  readonly children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="section" aria-label={title}>
      <h2 class="clipped">{title}</h2>
      {children}
    </section>
  );
}

export type Fact = readonly [name: string, value: string];

export function Facts({ facts }: { readonly facts: readonly (Fact | false | undefined)[] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(
        (fact) =>
          fact && (
            <div key={fact[0]}>
              <dt class="clipped">{fact[0]}</dt>
              <dd>{fact[1]}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Tells what lies under the pointer. */
export function ReadoutCard(props: {
  readonly title: string;
  readonly facts: readonly (Fact | false)[];
}): JSX.Element {
  return (
    <output class="card readout" aria-label="Under the pointer" aria-live="off">
      <h3>{props.title}</h3>
      <Facts facts={props.facts} />
    </output>
  );
}

export const Absent = (): JSX.Element => <p class="empty">What you selected does not exist at this tick.</p>;

const SHOWN_CHARACTERS = 4000;

export function DataText({ data }: { readonly data: unknown }): JSX.Element {
  const plain = (_: string, value: unknown): unknown =>
    typeof value === 'bigint'
      ? String(value)
      : ArrayBuffer.isView(value)
        ? `${value.byteLength} bytes`
        : value;
  const text = JSON.stringify(data, plain, 2) ?? '';
  return (
    <pre class="data">{text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}</pre>
  );
}
