import type { JSX } from 'preact';

/** It reports when the field is left, or on Enter. */
export function TextField(props: {
  readonly label: string;
  readonly value: string;
  onChange(value: string): void;
}): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <input
        key={props.value}
        type="text"
        size={10}
        defaultValue={props.value}
        onChange={({ currentTarget }) => props.onChange(currentTarget.value.trim())}
      />
    </label>
  );
}

/** `minPressure` becomes "Min pressure", and `isOn` "On". */
export function labelOf(key: string): string {
  const words = key
    .replace(/^is(?=[A-Z])/, '')
    .replace(/[A-Z]/g, ' $&')
    .replaceAll('-', ' ')
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
