(** A bound on ∫ F φ yields step functions that obey the same bound and whose lower limit is at
    least F. The mean of a step function needs nothing but the chances of intervals. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Normal Gaussian.
From TheoryCheck Require Definitions.
Import Definitions.Symbols Definitions.Probability.

Lemma find_cell (point : nat → R) x n :
  point O < x ∧ x ≤ point n → ∃ i, i ∈ [n] ∧ point (pred i) < x ∧ x ≤ point i.
Proof.
  induction n as [|n IH]; intros inside; [lra |].
  destruct (Rle_dec x (point n)) as [earlier | last].
  - destruct IH as (i & i_in & cell); [lra |].
    exists i; split; [lia | exact cell].
  - exists (S n); split; [lia | simpl; lra].
Qed.

(** Grid n cuts the interval from −(n + 1) to n + 1 into cells of width 1/(n + 1). *)
Definition grid (n i : nat) := - (n + 1) + i * / (n + 1).
Definition cells n := (2 * (n + 1) * (n + 1))%nat.
Definition step_function n (height : nat → R) x :=
  ∑ i ∈ [cells n], height i * indicator (grid n (pred i) < x ∧ x ≤ grid n i).

Local Lemma cell_width n i : i ∈ [cells n] → grid n i - grid n (pred i) = / (n + 1).
Proof. destruct i as [|i]; [lia | intros _]. unfold grid; rewrite S_INR; simpl; ring. Qed.

Lemma grid_lt n i : i ∈ [cells n] → grid n (pred i) < grid n i.
Proof. intros width%cell_width. pose proof (RinvN_pos n); lra. Qed.

Local Lemma grid_covers x radius : 0 < radius → ∃ N, ∀ n, (N <= n)%nat →
  ∃ i, i ∈ [cells n] ∧ (grid n (pred i) < x ∧ x ≤ grid n i) ∧ grid n i - grid n (pred i) < radius.
Proof.
  intros radius_pos.
  destruct (nat_above (Rmax (Rabs x) (/ radius))) as [N [wide fine]%Rmax_Rlt].
  exists N; intros n late%le_INR.
  pose proof (pos_INR n) as n_nonneg.
  destruct (find_cell (grid n) x (cells n)) as (i & i_in & cell).
  { replace (grid n (cells n)) with (n + 1)
      by (unfold grid, cells; rewrite !mult_INR, plus_INR; simpl; field; lra).
    unfold grid; simpl; split_Rabs; lra. }
  exists i; repeat split; try apply i_in; try apply cell.
  rewrite (cell_width n i i_in), <- (Rinv_inv radius).
  pose proof (Rinv_0_lt_compat _ radius_pos); apply Rinv_lt_contravar; nra.
Qed.

(** A function with a positive derivative at x rises across each short interval that holds x. *)
Local Lemma rises_across (f : R → R) (x slope : R) : is_derive f x slope → 0 < slope →
  ∃ radius, 0 < radius ∧ ∀ a b, a < x ∧ x ≤ b → b - a < radius → f a ≤ f b.
Proof.
  intros derivative%is_derive_Reals slope_pos.
  destruct (derivative slope slope_pos) as [[radius radius_pos] near]; simpl in near.
  exists radius; split; [exact radius_pos |].
  assert (chord : ∀ y, y ≠ x → Rabs (y - x) < radius → ∃ k, 0 < k ∧ f y - f x = k * (y - x)).
  { intros y different close.
    specialize (near (y - x) ltac:(lra) close).
    replace (x + (y - x)) with y in near by ring.
    exists ((f y - f x) / (y - x)); split; [apply Rabs_def2 in near; lra | field; lra]. }
  intros a b inside short; apply Rle_trans with (f x).
  - destruct (chord a) as (k & k_pos & rise); [lra | split_Rabs; lra | nra].
  - destruct (Req_dec b x) as [-> | different]; [lra |].
    destruct (chord b different) as (k & k_pos & rise); [split_Rabs; lra | nra].
Qed.

(** On each cell, take the rise of the antiderivative G divided by the rise of Φ. The means then
    telescope. If r < F x, then G − rΦ rises across x, so a short cell at x has height above r. *)
Theorem step_functions_above F c : (∀ x, 0 ≤ F x) → normal_integral_le F c →
  ∃ height : nat → nat → R,
    (∀ n x, 0 ≤ step_function n (height n) x) ∧
    (∀ n, ∑ i ∈ [cells n], height n i * (Φ (grid n i) - Φ (grid n (pred i))) ≤ c) ∧
    ∀ x r, r < F x → ∃ N, ∀ n, (N <= n)%nat → r ≤ step_function n (height n) x.
Proof.
  intros F_nonneg [G g low high derivative below to_low to_high rise].
  assert (increasing : ∀ a b, a ≤ b → G a ≤ G b).
  { intros a b; apply (increasing_of_derivative G g derivative).
    intros x; generalize (below x) (F_nonneg x) (φ_pos x); nra. }
  set (mass n i := Φ (grid n i) - Φ (grid n (pred i))).
  assert (mass_pos : ∀ n i, i ∈ [cells n] → 0 < mass n i).
  { intros n i ordered%grid_lt%Φ_lt; unfold mass; lra. }
  set (height n i := (G (grid n i) - G (grid n (pred i))) / mass n i).
  assert (term_nonneg : ∀ n E i, i ∈ [cells n] → 0 ≤ height n i * indicator E).
  { intros n E i i_in; apply Rmult_le_pos; [| apply indicator_range].
    pose proof (increasing _ _ (Rlt_le _ _ (grid_lt n i i_in))).
    apply Rdiv_le_0_compat; [lra | now apply mass_pos]. }
  exists height; repeat split.
  - intros n x; apply sum_nonneg; auto.
  - intros n.
    assert (telescope : ∀ k, (k <= cells n)%nat →
      ∑ i ∈ [k], height n i * mass n i = G (grid n k) - G (grid n O)).
    { induction k as [|k IH]; intros within; cbn [sum_to]; [lra |].
      rewrite IH by lia; unfold height; cbn [pred]; field.
      apply Rgt_not_eq, mass_pos; lia. }
    pose proof (fun x => increasing_between_limits G low high x increasing to_low to_high) as range.
    generalize (telescope _ (le_n _)) (range (grid n O)) (range (grid n (cells n))).
    unfold mass; lra.
  - intros x r r_below.
    destruct (rises_across (fun y => G y - r * Φ y) x (g x - r * φ x))
      as (radius & positive & rises).
    { apply (is_derive_minus G (fun y => r * Φ y)); auto using is_derive_scal, Φ_derivative. }
    { generalize (below x) (φ_pos x); nra. }
    destruct (grid_covers x radius positive) as [N covers].
    exists N; intros n (i & i_in & cell & short)%covers.
    eapply Rle_trans; [| apply (term_le_sum _ _ i); auto].
    cbv beta; rewrite (indicator_true _ cell), Rmult_1_r.
    apply Rle_div_r; [now apply mass_pos |].
    specialize (rises _ _ cell short); unfold mass; lra.
Qed.
