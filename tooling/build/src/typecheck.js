#!/usr/bin/env node
import { runTsc } from './tsc.js';

runTsc([]);
