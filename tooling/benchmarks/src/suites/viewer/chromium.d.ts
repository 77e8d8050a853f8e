// The package is JavaScript, which a project with isolated declarations cannot read.
declare module '@orrery/chromium' {
  export function runInChromium(
    modulePath: string,
    argument?: unknown,
    options?: { readonly isIsolated?: boolean },
  ): Promise<unknown>;
}
