// Stands in for React's developer tools, which Ink imports and we do not ship.
export default {};
