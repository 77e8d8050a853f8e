declare module 'oled-font-5x7' {
  /** Each character of `lookup` is `width` bytes of `fontData`, one a column, with the top row in the lowest bit. */
  const font: { width: number; height: number; fontData: number[]; lookup: string[] };
  export default font;
}
