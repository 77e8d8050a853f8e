// A name's position is the id that material words store.

export const materialClasses = [
  'empty',
  'terrain',
  'vegetation',
  'crop',
  'tree',
  'building',
  'storage',
  'infrastructure',
  'water',
  'badwater',
  'unknown',
] as const;

export const ashQualities = ['none', 'fertile', 'spent', 'tainted'] as const;

export const contaminationBehaviors = [
  'none',
  'taint-if-source-contaminated',
  'tainted-source',
  'suppresses-without-cleaning',
  'fail-closed',
] as const;

export const targetKinds = [
  'none',
  'tree',
  'crop',
  'structure',
  'storage',
  'infrastructure',
  'water',
] as const;

export const resourcePolicies = ['fixed', 'use-resource-catalog', 'fail-closed'] as const;

export type MaterialClass = (typeof materialClasses)[number];
export type AshQuality = (typeof ashQualities)[number];
export type ContaminationBehavior = (typeof contaminationBehaviors)[number];
export type TargetKind = (typeof targetKinds)[number];
export type ResourcePolicy = (typeof resourcePolicies)[number];
