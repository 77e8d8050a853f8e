import { classificationCodes } from '@orrery/api';
import type { Color } from '@orrery/sim-drawer/core';
import { formatNumber, type GridView, type LinkMark, type ViewSession } from '@orrery/toolkit/view';
import type { GasFrame } from '../readings/frames.js';
import type { GasDisplay } from './display.js';
import { describeVoxel, useVoxel } from './facts.js';
import { ChunkInspector, GridInspector, Mixture } from './inspectors.js';
import { GasSettings } from './settings.js';
import { createWindOverlay, drawSliceWind } from './wind.js';

const BRIEF_FACTS = 4;
const SELECTED_LINK: Color = [255, 255, 255];
const LINK: Color = [255, 120, 220];
const IDLE_LINK: Color = [150, 156, 172];

function listLinks(session: ViewSession, { layers, linkSets }: GasDisplay): LinkMark[] {
  if (!layers.value.links) return [];
  const selected = session.selection.value;
  const grids = session.gridsOf<GasFrame>('gas');
  return linkSets.value.flatMap(({ member, id, status, openFraction, links }) => {
    const isSelected = selected?.type === 'object' && selected.id === id && selected.member === member;
    const color = isSelected ? SELECTED_LINK : status !== 'closing' && openFraction > 0 ? LINK : IDLE_LINK;
    return links.flatMap(({ first, second }) => {
      const [from, to] = [first, second].map(({ simulation, x, y, z }) => {
        const grid = grids.find((each) => each.member === member && each.simulation === simulation);
        return grid && { grid, voxel: { x, y, z } };
      });
      return from && to ? [{ ends: [from, to] as const, color }] : [];
    });
  });
}

export const createGasGrid = (session: ViewSession, display: GasDisplay): GridView<GasFrame> => ({
  kind: 'gas',
  label: 'Gas',
  cellName: 'Voxel',
  quantities: {
    pressure: 'Pressure',
    temperature: 'Temperature',
    moles: 'Amount of gas',
    windSpeed: 'Wind speed',
  },
  painter: () => display.painter.value,
  targetOf: ({ simulation }) => ({ simulation }),
  isSpace: ({ classification }, index) => classification[index] === classificationCodes.void,
  describeCell(cell, isBrief) {
    const sample = useVoxel(cell);
    const facts = sample && describeVoxel(sample);
    if (!facts || !isBrief) return facts;
    const gas = display.gas.value;
    const moles = Object.hasOwn(sample.moles, gas) ? sample.moles[gas]! : 0;
    const showsGas = display.coloring.value === 'gas' && facts.length > 1;
    return [...facts.slice(0, BRIEF_FACTS), showsGas && [gas, `${formatNumber(moles)} mol`]];
  },
  describeChunk({ classification, isAwake }) {
    if (classification.every((code) => code === classificationCodes.void)) return 'space';
    return isAwake ? 'awake' : undefined;
  },
  listLinks: () => listLinks(session, display),
  createOverlay: () => createWindOverlay(display),
  drawOnSlice: (sheet, grid) => drawSliceWind(sheet, grid, display.fullWind.value),
  Settings: ({ isSlice }) => <GasSettings display={display} isSlice={isSlice} />,
  GridInspector,
  ChunkInspector,
  CellInspector: Mixture,
});
