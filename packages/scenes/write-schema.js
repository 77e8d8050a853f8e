import { writeFileSync } from 'node:fs';
import { createSceneSchema, joinPlugins } from '@orrery/toolkit/host';
import { standardPlugins } from './dist/index.js';

const schema = createSceneSchema(joinPlugins('build', standardPlugins));
writeFileSync('dist/scene.schema.json', `${JSON.stringify(schema)}\n`);
