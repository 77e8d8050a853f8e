// For Orrery's own packages. Nothing here is promised to users.

export { applyEdit, compileChanges, EDIT_LENGTH, editKindNames } from './changes/edits.js';
export { createDeltas, type DeltaColumns } from './deltas.js';
export {
  buildColumns,
  columnNames,
  columnTypeOf,
  createColumns,
  unpackCell,
} from './field/columns.js';
export { requireFireField } from './field/field.js';
export { requireCell } from './grid.js';
export { rollKey } from './hash.js';
export { ashQualities, contaminationBehaviors, materialClasses, targetKinds } from './materials/names.js';
export { profilesOf } from './materials/schema.js';
export { parameterNames, resolveTuning } from './parameters.js';
export { wholeNumber } from './validate.js';
export { type BitField, readBits, writeBits } from './words/layout.js';
export { cellLayout, EMPTY_CELL, environmentLayout, materialLayout, transportLayout } from './words/words.js';
