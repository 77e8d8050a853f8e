import { deflateSync, gzipSync } from 'node:zlib';

export const pattern = (count) => Array.from({ length: count }, (_, i) => Math.floor((i * i) / 7) % 5);

/** What the zstd program makes of `pattern`: 48 tiles, the same from a pipe, and 90,000 in several blocks. */
export const zstdFrames = {
  plain: 'KLUv/SDAvQEAeAAAAQAAAAIAAAADAAQBBBEAH6ZAHoFgNAAOjmg3BCJ2fTMtjjJ4McAZzDRYsbAz78UGMNAGsA==',
  streamed: 'KLUv/QRoFQEAggQEgzER/3c9eK7vn+/4nr+eYwUAedi5IWJwhOaU28EAbOOfgb0=',
  large:
    'KLUv/YQ4QH4FANwBALAAAAEAAAACAAAAAwACAAAABAQEAgEEDgBl/w+TIY9AMBoAB0e0GwKJFXM/MzsqBVj4me/OrMFAG8ACVAAAEAQAAQD7/znAAk0AAAgBAQA8fjkQAh9DXTE=',
};

export function pack(tiles, compression) {
  const bytes = Buffer.from(Uint32Array.from(tiles).buffer);
  return ({ zlib: deflateSync, gzip: gzipSync }[compression]?.(bytes) ?? bytes).toString('base64');
}

export const tmx = (body, attributes = 'width="8" height="6"') =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="orthogonal" tilewidth="16" tileheight="8" ${attributes}>\n${body}\n</map>\n`;

export const xmlLayer = (data, attributes = 'encoding="csv"', name = 'Küche') =>
  `<layer name="${name}">\n<data ${attributes}>\n${data}\n</data>\n</layer>`;

export const tmj = (layers, fields = {}) =>
  JSON.stringify(
    { type: 'map', width: 8, height: 6, tilewidth: 16, tileheight: 8, layers, ...fields },
    null,
    1,
  );

export const jsonLayer = (data, fields = {}) => ({ type: 'tilelayer', name: 'Küche', data, ...fields });

const tiles = pattern(48);
const binary = [
  ['base64', '', pack(tiles)],
  ['base64+zlib', 'zlib', pack(tiles, 'zlib')],
  ['base64+gzip', 'gzip', pack(tiles, 'gzip')],
  ['base64+zstd', 'zstd', zstdFrames.plain],
  ['base64+zstd', 'zstd', zstdFrames.streamed],
];

/** `pattern(48)` in every form: syntax, encoding, file. */
export const everyForm = [
  ['XML', 'csv', tmx(xmlLayer(tiles.join(',').replace(/(\d,){8}/g, '$&\n')))],
  ['XML', 'xml', tmx(xmlLayer(tiles.map((id) => (id ? `<tile gid="${id}"/>` : '<tile/>')).join('\n'), ''))],
  ['JSON', 'csv', tmj([jsonLayer(tiles)])],
  ...binary.flatMap(([encoding, compression, data]) => [
    ['XML', encoding, tmx(xmlLayer(data, `encoding="base64" compression="${compression}"`))],
    ['JSON', encoding, tmj([jsonLayer(data, { encoding: 'base64', compression })])],
  ]),
];
