packages:
  - packages/*
  - apps/*
  - tooling/*

catalog:
  "@exodus/bytes": ^1.16.0
  "@preact/signals": ^2.12.0
  "@react-three/fiber": ^9.8.2
  "@types/node": ^20.19.43
  "@types/react": ^19.2.0
  "@types/three": ^0.188.0
  "@webgpu/types": ^0.1.74
  commander: ^14.0.3
  esbuild: ^0.28.2
  fast-check: ^4.11.1
  ioredis: ^5.3.2
  lucide-preact: ^1.74.0
  playwright-core: ^1.66.1
  preact: ^11.3.0
  react: ^19.3.1
  react-dom: ^19.3.1
  three: ^0.188.0
  typescript: ^7.1.2
  vitest: ^4.1.12
  webgpu: ^0.6.2
  zod: ^4.6.7

ignoredBuiltDependencies:
  - msgpackr-extract
  - webgpu

onlyBuiltDependencies:
  - esbuild
