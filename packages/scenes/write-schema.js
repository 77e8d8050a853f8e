import { writeFileSync } from 'node:fs';
import { createSceneSchema } from './dist/internal.js';

writeFileSync('dist/scene.schema.json', `${JSON.stringify(createSceneSchema())}\n`);
