import type { ComponentChildren, JSX } from 'preact';

export function Tabs<T extends string>(props: {
  readonly label: string;
  readonly value: T | undefined;
  readonly tabs: readonly (readonly [T, ComponentChildren])[];
  onChange(value: NoInfer<T>): void;
}): JSX.Element {
  return (
    <div class="tabs" role="tablist" aria-label={props.label}>
      {props.tabs.map(([id, text]) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === props.value}
          onClick={() => props.onChange(id)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
