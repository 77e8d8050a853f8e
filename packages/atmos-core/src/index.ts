export { gasConstant, quantaPerJoule, quantaPerMole } from './gas/units.js';
