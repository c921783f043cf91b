export function LaunchTime(props: { value: string; onChange(time: string): void }) {
  return (
    <label>
      When do you launch?
      <input type="time" value={props.value} onChange={(e) => props.onChange(e.target.value)} />
    </label>
  );
}
