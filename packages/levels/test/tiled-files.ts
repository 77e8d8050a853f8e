import { deflateSync, gzipSync } from 'node:zlib';

export const pattern = (count) => Array.from({ length: count }, (_, i) => Math.floor((i * i) / 7) % 5);

/** What the zstd program makes of `pattern`: 48 tiles, the same from a pipe, and 90,000 in several blocks. */
export const zstdFrames = {
  plain: 'KLUv/SDAvQEAeAAAAQAAAAIAAAADAAQBBBEAH6ZAHoFgNAAOjmg3BCJ2fTMtjjJ4McAZzDRYsbAz78UGMNAGsA==',
  streamed: 'KLUv/QRoFQEAggQEgzER/3c9eK7vn+/4nr+eYwUAedi5IWJwhOaU28EAbOOfgb0=',
  large:
    'KLUv/YQ4QH4FANwBALAAAAEAAAACAAAAAwACAAAABAQEAgEEDgBl/w+TIY9AMBoAB0e0GwKJFXM/MzsqBVj4me/OrMFAG8ACVAAAEAQAAQD7/znAAk0AAAgBAQA8fjkQAh9DXTE=',
};

export const scatter = Array.from({ length: 40_700 }, (_, i) =>
  i % 40_000 < 700 ? ((i * i * i) % 1009) % 7 : 0,
);

/** `scatter`, which is irregular enough for zstd to describe tables of its own. */
export const scatterFrame =
  'KLUv/QBoRA0AAscIhUERIesdnYQW8c3Yfq4D+6U2tglAnko3cSMF3MP95aHPDz6AzqgwOU1zIIYQZKxuHhIYAykooYK8GZFSrXX/fwMP9bTz7+72oeS3mcmop3rM1tn6GP+93k28DnoKb8OvuXKc33D4W68i4Iy99DOKdtn5hW/4e+sTxgl18c0DAK9veHb/a9NXw4f60ZHwazY787+Y3edDVx84kFDG/unX3y2MAvihc2GfdeLiEPT8/Nq8slfwu7YtHtBhpauE/+i7mm1beXjsmcTeDbNf00cLbJlhfqrbEWfQaR3H1K7T3e8dOwM6B3O4naP8Uj4Zg7z7X3cMPEnkbdW/qPDxR9ntL1igfbCf92sNncAImu/TgE8hvzOZYOHp5X/hPpwPrxPfemA2z7pMAQTTZ/yrdX283PfnVNzotN558kkd+LPwetxw7UaW0NQNvTtNtrit5X/lm761+xZnPjrN90ndqBcy/eVpYzxl5mp9JmwwXw8j6GXP9BtXn5n5natEZ9Zk3GcRIPPLr9xtnv9h9TOTsaIFRBMEHkj14pcuMB3PUjz7IKGdWEy3A3UGAFOCAycA0hmVBtIHIbUQMAGBYahQH3EIUVJRUbX2EhiDLuhIQh/LmrLqV2GZA02N2qnvHGOmjex3naXa9y19+6d7xu7VIkjnpBvn1TxnnrdvDOqw4OqAzn3n0pCbPgdhwXYbJPs6BVzp+t33KW+2qa8jgy87l7sMZ0F2Hx3ybP/gXMLBUO2gY3rAgV1anTsotNU25TV/nA3+4H360yK2KxeGX+k8o1rXVcaJkfgwjuyMRTDD7IyN81uvsu79QJ7u8e2+YhP+kt9meuiHWysN';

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
