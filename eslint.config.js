import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export const SOURCE = ['{bin,cli,scripts,src,tui,web}/**/*.{ts,tsx}'];

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['web/public/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: SOURCE,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/unbound-method': 'off',
      '@typescript-eslint/no-misused-promises': [
        'error',
        { checksVoidReturn: { attributes: false } },
      ],
    },
  },
  {
    // A query builder's type is inferred from its joins, and the record types are read from it.
    files: ['src/server/**/queries.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  { files: ['{tui,web}/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: SOURCE,
    ignores: ['src/system/launch.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          name: 'node:child_process',
          allowTypeImports: true,
          message: 'Start processes through src/system/launch.ts.',
        },
      ],
    },
  },
);
