export {
  type BodyField,
  type BodyOwnershipOptions,
  bodyField,
  createBodyOwnership,
} from './entities/body-ownership.js';
