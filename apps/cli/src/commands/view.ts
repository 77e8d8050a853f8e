import type { Command } from 'commander';

export function addViewCommand(_program: Command): void {}
