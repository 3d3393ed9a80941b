// Runs before the first paint, and again whenever the choice or the system's preference changes.
(() => {
  const systemDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => {
    const theme = localStorage.getItem('theme');
    const dark = theme === 'dark' || (theme === 'system' && systemDark.matches);
    document.documentElement.classList.toggle('dark', dark);
  };
  systemDark.addEventListener('change', apply);
  addEventListener('storage', apply);
  apply();
})();
