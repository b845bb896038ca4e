import './build.mjs';
