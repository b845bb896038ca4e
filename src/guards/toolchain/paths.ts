export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** '' at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Sample projects and other people's code: their manifests and settings are not this project's. */
export function isForeign(path: string): boolean {
  return /(^|\/)(node_modules|vendor|third[_-]party|\.?venv|site-packages|_*fixtures?_*|test-?data|src\/test\/resources)\//i.test(
    path,
  );
}
