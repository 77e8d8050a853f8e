export const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const text = (value) => Buffer.concat([ints(Buffer.byteLength(value)), Buffer.from(value)]);

export const dict = (entries = {}) =>
  Buffer.concat([ints(Object.keys(entries).length), ...Object.entries(entries).flat().map(String).map(text)]);

export function chunk(id, ...parts) {
  const contents = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(id), ints(contents.length, 0), contents]);
}

export function vox(chunks, version = 200) {
  const children = Buffer.concat(chunks);
  return Buffer.concat([
    Buffer.from('VOX '),
    ints(version),
    Buffer.from('MAIN'),
    ints(0, children.length),
    children,
  ]);
}

export const model = (size, voxels) =>
  Buffer.concat([
    chunk('SIZE', ints(...size)),
    chunk('XYZI', ints(voxels.length), Buffer.from(voxels.flat())),
  ]);

export const transform = (id, child, frames = [{}], attributes = {}, layer = -1) =>
  chunk('nTRN', ints(id), dict(attributes), ints(child, -1, layer, frames.length), ...frames.map(dict));

export const group = (id, children) => chunk('nGRP', ints(id), dict(), ints(children.length, ...children));

/** Each of `frames` is a model and the frame from which it shows. */
export const shape = (id, ...frames) =>
  chunk(
    'nSHP',
    ints(id),
    dict(),
    ints(frames.length),
    ...frames.flatMap(([index, _f = 0]) => [ints(index), dict({ _f })]),
  );

export const layer = (id, attributes) => chunk('LAYR', ints(id), dict(attributes), ints(-1));
