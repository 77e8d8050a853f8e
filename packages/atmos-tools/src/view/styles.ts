export const styles: string = /* css */ `
.gases {
  & td:first-child {
    width: 100%;
    max-width: 0;
  }

  & th {
    font-size: 11.5px;
    white-space: nowrap;
  }

  & :is(th, td) + :is(th, td) {
    padding-left: 4px;
  }

  & input[type="number"] {
    width: 58px;
  }

  & button.icon {
    width: 22px;
    color: var(--muted);
  }
}`;
