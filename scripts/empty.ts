// Stands in for what a bundled package imports and we never use, such as React's developer tools.
export default {};
export const Ajv2020 = undefined;
