import type { Cue } from '../rules/world.js';

type Voice = readonly [wave: OscillatorType | 'noise', fromHertz: number, toHertz: number, seconds: number];

const VOICES: Readonly<Record<Cue['kind'], Voice>> = {
  blast: ['noise', 900, 50, 1.6],
  burst: ['noise', 1400, 120, 0.6],
  ignite: ['noise', 200, 900, 0.8],
  door: ['noise', 2200, 500, 0.2],
  repair: ['triangle', 520, 880, 0.15],
  plant: ['triangle', 1300, 1300, 0.1],
  alarm: ['triangle', 660, 330, 0.9],
  clear: ['sine', 440, 880, 0.6],
};

/** Synthesised sounds, so that the game needs no files. */
export class Sound {
  isMuted: boolean = false;
  #audio: AudioContext | undefined;

  /** Browsers allow sound only after a key or a click. */
  unlock(): void {
    this.#audio ??= new AudioContext();
  }

  /** Returns what stops it. */
  play(kind: Cue['kind']): () => void {
    const audio = this.#audio;
    if (!audio || this.isMuted || document.hidden) return () => {};
    const [wave, from, to, seconds] = VOICES[kind];
    const end = audio.currentTime + seconds;
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(wave === 'noise' ? 0.35 : 0.08, audio.currentTime);
    volume.gain.exponentialRampToValueAtTime(0.001, end);
    volume.connect(audio.destination);
    const pitched =
      wave === 'noise' ? new BiquadFilterNode(audio) : new OscillatorNode(audio, { type: wave });
    pitched.frequency.setValueAtTime(from, audio.currentTime).exponentialRampToValueAtTime(to, end);
    pitched.connect(volume);
    const source = pitched instanceof OscillatorNode ? pitched : createNoise(audio, seconds);
    if (source !== pitched) source.connect(pitched);
    source.start();
    source.stop(end);
    return () => volume.disconnect();
  }
}

function createNoise(audio: AudioContext, seconds: number): AudioBufferSourceNode {
  const buffer = audio.createBuffer(1, Math.ceil(seconds * audio.sampleRate), audio.sampleRate);
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => 2 * Math.random() - 1),
    0,
  );
  return new AudioBufferSourceNode(audio, { buffer });
}
