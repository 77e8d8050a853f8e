packages:
  - packages/*
  - apps/*
  - tooling/*

catalog:
  "@types/node": ^20.19.43
  commander: ^14.0.3
  esbuild: ^0.28.2
  fast-check: ^4.11.1
  typescript: ^7.1.2
  vitest: ^4.1.12
  zod: ^4.6.7

onlyBuiltDependencies:
  - esbuild
