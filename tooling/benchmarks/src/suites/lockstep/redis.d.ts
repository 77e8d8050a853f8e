// That package is JavaScript, and builds no declarations.
declare module '@orrery/cluster/redis' {
  export function startRedis(): Promise<{ readonly url: string; kill(): Promise<unknown> }>;
}
