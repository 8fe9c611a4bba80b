(** Signs and monotonicity of the paper's constants L_t, β_t and γ. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Rcomplements.
From TheoryCheck Require Import Definitions.

Section Constants.
Context {P : parameters} (range : in_range).

Lemma λ_positive : 0 < λ.
Proof. apply range. Qed.

Lemma L_monotone (s t : nat) : (s <= t)%nat → L s ≤ L t.
Proof.
  intros earlier%le_INR.
  destruct range as (d_pos & _ & λ_pos & _).
  assert (rate : 0 < / (d * λ)) by (apply Rinv_0_lt_compat; nra).
  pose proof (pos_INR s) as s_nonneg.
  apply Rmult_le_compat_l; [lra |].
  apply ln_le; unfold Rdiv; nra.
Qed.

Lemma L_nonneg t : 0 ≤ L t.
Proof.
  apply Rle_trans with (L 0); [| apply L_monotone; lia].
  unfold L, Rdiv; cbn [INR].
  rewrite Rmult_0_l, Rplus_0_r, ln_1; lra.
Qed.

Lemma β_monotone (s t : nat) : (s <= t)%nat → β s ≤ β t.
Proof.
  intros earlier.
  apply Rplus_le_compat_r, Rmult_le_compat_l; [apply range |].
  now apply sqrt_le_1_alt, Rplus_le_compat_r, L_monotone.
Qed.

Lemma β_positive t : 0 < β t.
Proof.
  apply Rplus_le_lt_0_compat.
  - apply Rmult_le_pos; [apply range | apply sqrt_pos].
  - apply Rmult_lt_0_compat; [apply sqrt_lt_R0 |]; apply range.
Qed.

Lemma γ_tilde_nonneg : 0 ≤ γ_tilde.
Proof.
  apply Rmult_le_pos; [apply Rlt_le, β_positive |].
  repeat apply Rplus_le_le_0_compat; apply sqrt_pos.
Qed.

Lemma γ_T_positive : 0 < γ_T.
Proof. apply Rplus_le_lt_0_compat; [apply γ_tilde_nonneg | apply β_positive]. Qed.
End Constants.
