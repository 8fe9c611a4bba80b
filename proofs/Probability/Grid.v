(** A cubic grid with n points a side covers a ball, and a union bound over it costs n^d. *)
From Coq Require Import Reals Lra Lia Psatz.
From TheoryCheck Require Import Sums Law InnerProduct.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Vectors.

Section Grid.
(** The cube is [−nh, nh]^d, and each cell has side 2h. *)
Variables (n : nat) (h : R).
Hypotheses (n_pos : (1 <= n)%nat) (h_pos : 0 < h).

Let centre (i : nat) := (2 * i - 1) * h - n * h.

Fixpoint grid_sequence (k : nat) (g : nat → R) : Prop :=
  match k with
  | O => g = fun _ => 0
  | S j => ∃ i, i ∈ [n] ∧ ∃ earlier, grid_sequence j earlier ∧ g = earlier[k ↦ centre i]
  end.
Definition on_grid {d} (v : vec d) := ∃ g, grid_sequence d g ∧ v = vector g.

Local Lemma near_centre x : x² ≤ (n * h)² → ∃ i, i ∈ [n] ∧ (x - centre i)² ≤ h².
Proof.
  intros inside. pose proof (Rmult_le_pos _ _ (pos_INR n) (Rlt_le _ _ h_pos)) as side.
  assert (cell : ∀ (k : nat) y, (1 <= k)%nat → 0 ≤ y ∧ y ≤ 2 * k * h →
                 ∃ i, i ∈ [k] ∧ (2 * i - 2) * h ≤ y ∧ y ≤ 2 * i * h).
  { intros k y k_pos. induction k_pos as [|k k_pos IH]; intros range.
    - exists 1%nat. cbn [INR] in *. split; [lia | lra].
    - destruct (Rle_dec y (2 * k * h)) as [earlier | last].
      + destruct IH as (i & i_in & found); [lra|]. exists i. split; [lia | easy].
      + exists (S k). rewrite S_INR in *. split; [lia | lra]. }
  destruct (cell n (x + n * h) n_pos) as (i & i_in & found); [unfold Rsqr in inside; split; nra|].
  exists i. split; [easy|]. apply neg_pos_Rsqr_le; unfold centre; lra.
Qed.

Local Lemma near_sequence (k : nat) f : ∑ i ∈ [k], (f i)² ≤ (n * h)² →
  ∃ g, grid_sequence k g ∧ ∑ i ∈ [k], (f i - g i)² ≤ k * h².
Proof.
  induction k as [|k IH]; cbn [sum_to]; intros inside.
  { exists (fun _ => 0). split; [reflexivity | cbn; lra]. }
  pose proof (sum_nonneg k _ (fun i _ => Rle_0_sqr (f i))) as earlier_nonneg.
  pose proof (Rle_0_sqr (f (S k))) as last_nonneg.
  destruct IH as (g & listed & near); [lra|].
  destruct (near_centre (f (S k))) as (i & i_in & last); [lra|].
  exists g[S k ↦ centre i]. split; [exists i; eauto|].
  rewrite replace_same, S_INR, (sum_ext k _ (fun j => (f j - g j)²)); [lra|].
  intros j j_in. now rewrite replace_other by lia.
Qed.

Theorem grid_covers_ball {d} (u : vec d) :
  u · u ≤ (n * h)² → ∃ v, on_grid v ∧ (u - v) · (u - v) ≤ d * h².
Proof.
  rewrite dot_coordinates. intros (g & listed & near)%(near_sequence d (coordinate u)).
  exists (vector g). split; [now exists g|]. eapply Rle_trans, near. right.
  expand_dots. rewrite !dot_coordinates, <- !sum_sub. apply sum_ext. intros i i_in.
  rewrite coordinate_vector by easy. unfold Rsqr. ring.
Qed.

Theorem Pr_some_grid_point {d A} {m : law A} (E : vec d → A → Prop) c :
  (∀ v, Pr_le m (E v) c) → Pr_le m (fun a => ∃ v, on_grid v ∧ E v a) (n ^ d * c).
Proof.
  assert (union : ∀ k F, (∀ g, Pr_le m (F g) c) →
                  Pr_le m (fun a => ∃ g, grid_sequence k g ∧ F g a) (n ^ k * c)).
  { induction k as [|k IH]; intros F each; cbn [pow].
    - rewrite Rmult_1_l. apply (Pr_mono (each (fun _ => 0))). now intros a (g & -> & holds).
    - rewrite Rmult_assoc.
      apply (Pr_mono (Pr_exists n _ _ (fun i _ => IH _ (fun g => each g[S k ↦ centre i])))).
      intros a (g & (i & i_in & earlier & listed & ->) & holds). eauto. }
  intros each. apply (Pr_mono (union d _ (fun g => each (vector g)))).
  intros a (v & (g & listed & ->) & holds). now exists g.
Qed.
End Grid.
