export const styles: string = /* css */ `
.sand-materials {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 0 4px;

  & button {
    gap: 6px;
    justify-content: flex-start;
    height: 22px;
    padding: 0 5px;

    & .muted {
      margin-left: auto;
      font-size: 11px;
    }
  }
}`;
