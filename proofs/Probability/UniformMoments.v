(** The moments of a uniform variable, by comparing a power with step functions. *)
From Coq Require Import Reals Lra Lia Psatz.
From Coquelicot Require Import Coquelicot.
From TheoryCheck Require Import Sums Calculus Passage RealVariable.
From TheoryCheck Require Definitions Statements.
Import Definitions.Symbols Definitions.Probability Definitions.Derived.

Local Lemma power_range n u : 0 ≤ u ∧ u ≤ 1 → 0 ≤ u ^ n ∧ u ^ n ≤ 1.
Proof. intros inside. induction n as [|n IH]; cbn [pow]; nra. Qed.

Local Lemma power_lipschitz (n : nat) u v h : 0 ≤ u ∧ u ≤ 1 → 0 ≤ v ∧ v ≤ 1 →
  Rabs (u - v) ≤ h → Rabs (u ^ n - v ^ n) ≤ n * h.
Proof.
  intros u_inside v_inside near%Rabs_le_between. apply Rabs_le_between.
  induction n as [|n IH]; [cbn; lra|]. rewrite S_INR. cbn [pow].
  generalize (power_range n v v_inside). nra.
Qed.

Section Uniform.
Context {U : random R} (uniform : is_unit_uniform U).

Local Lemma uniform_intervals : intervals_have_chances U.
Proof.
  intros a b ordered. destruct uniform as [range chance].
  destruct (Rlt_le_dec (Rmax a 0) (Rmin b 1)) as [meets | misses]; eexists.
  - apply (chance_ext (chance _ _ (Rmax_r a 0) meets (Rmin_r b 1))); [| reflexivity].
    intros w. generalize (range w). unfold Rmax, Rmin. repeat destruct Rle_dec; lra.
  - apply chance_of_mean, (mean_ext (mean_const 0)); [| reflexivity].
    intros w. apply indicator_false. generalize (range w) misses.
    unfold Rmax, Rmin. repeat destruct Rle_dec; lra.
Qed.

(** On the values of U, the power agrees with a bounded increasing function. *)
Local Lemma power_has_mean n : ∃ e, E[ u ← U; u ^ n ] = e.
Proof.
  pose (clip u := Rmax 0 (Rmin u 1)).
  assert (clipped : ∀ u, 0 ≤ clip u ∧ clip u ≤ 1).
  { intros u. split; [apply Rmax_l | apply Rmax_lub; [lra | apply Rmin_r]]. }
  destruct (mean_of_law (g := fun u => clip u ^ n) (c := 1) uniform_intervals (bounds_law_of U))
    as (e & mean & _).
  - intros x y z [ordered _]. left. apply pow_incr. split; [apply clipped|].
    now apply Rle_max_compat_l, Rle_min_compat_r.
  - intros u. now apply power_range.
  - apply E_bounded. intros u. now apply power_range.
  - exists e. apply (mean_ext mean); [| reflexivity]. intros w.
    pose proof (proj1 uniform w) as inside. unfold clip. now rewrite Rmin_left, Rmax_right by lra.
Qed.

(** On each cell of width h, take the height that the mean value theorem gives. *)
Local Lemma steps_near_power (n k : nat) h : 0 < h → k * h ≤ 1 → ∃ steps,
  E[ u ← U; steps u ] = (k * h) ^ S n / S n ∧
  ∀ u, 0 < u → (k * h < u → steps u = 0) ∧ (u ≤ k * h → Rabs (u ^ n - steps u) ≤ n * h).
Proof.
  intros h_pos. induction k as [|k IH]; intros within.
  { exists (fun _ => 0). split; [| intros u u_pos; cbn [INR]; lra].
    apply (mean_ext (mean_const 0)); [easy | cbn [INR pow]; lra]. }
  rewrite (S_INR k) in *. destruct IH as (steps & mean & near); [lra|].
  pose proof (Rmult_le_pos _ _ (pos_INR k) (Rlt_le _ _ h_pos)) as start.
  destruct (mean_value (fun u => u ^ S n / S n) (fun u => u ^ n))
    with (a := k * h) (b := (k + 1) * h) as (c & between & slope).
  { intros u. pose proof (lt_0_INR (S n) ltac:(lia)) as positive.
    auto_derive; [easy|]. cbn [INR] in *. field. lra. }
  rewrite Rmin_left, Rmax_right in between by lra.
  exists (fun u => steps u + c ^ n * indicator (k * h < u ∧ u ≤ (k + 1) * h)). split.
  - pose proof (proj2 uniform (k * h) ((k + 1) * h) start ltac:(lra) within) as cell.
    apply (mean_ext (mean_add mean (mean_scale (c ^ n) (mean_indicator cell)))); [easy | lra].
  - intros u u_pos. destruct (near u u_pos) as [beyond inside]. split; intros place.
    + rewrite beyond, indicator_false; lra.
    + destruct (Rle_lt_dec u (k * h)) as [earlier | last].
      * rewrite indicator_false, Rmult_0_r, Rplus_0_r by lra. auto.
      * rewrite beyond, indicator_true, Rmult_1_r, Rplus_0_l by lra.
        apply power_lipschitz; [lra | lra | apply Rabs_le; lra].
Qed.

Lemma uniform_power_mean (n : nat) : E[ u ← U; u ^ n ] = 1 / S n.
Proof.
  destruct (power_has_mean n) as (e & mean). apply (mean_ext mean); [easy|].
  enough (close : ∀ ε, 0 < ε → 1 / S n ≤ e + ε ∧ e ≤ 1 / S n + ε).
  { apply Rle_antisym; apply le_epsilon, close. }
  intros ε ε_pos. destruct (nat_above (n / ε)) as (k & fine).
  pose proof (Rdiv_le_0_compat n ε (pos_INR n) ε_pos) as ratio_nonneg.
  assert (whole : k * / k = 1) by (field; lra).
  assert (error : n * / k ≤ ε) by (apply Rle_div_l; [| apply Rlt_div_l in fine]; lra).
  destruct (steps_near_power n k (/ k)) as (steps & steps_mean & near);
    [apply Rinv_0_lt_compat; lra | lra |].
  rewrite whole, pow1 in *.
  assert (everywhere : ∀ w, Rabs (value U w ^ n - steps (value U w)) ≤ n * / k).
  { intros w. apply near; apply uniform. }
  split; [apply (mean_le steps_mean (mean_add mean (mean_const ε)))
         | apply (mean_le mean (mean_add steps_mean (mean_const ε)))].
  all: intros w; generalize (proj1 (Rabs_le_between _ _) (everywhere w)); lra.
Qed.

Local Lemma uniform_quartic_mean c0 c1 c2 c3 c4 f c :
  (∀ u, f u = c0 + c1 * u + c2 * u ^ 2 + c3 * u ^ 3 + c4 * u ^ 4) →
  c = c0 + c1 / 2 + c2 / 3 + c3 / 4 + c4 / 5 → E[ u ← U; f u ] = c.
Proof.
  intros expanded ->. pose proof (fun k n => mean_scale k (uniform_power_mean n)) as term.
  pose proof (mean_add (mean_add (term c0 0%nat) (term c1 1%nat)) (term c2 2%nat)) as quadratic.
  apply (mean_ext (mean_add (mean_add quadratic (term c3 3%nat)) (term c4 4%nat))).
  - intros w. rewrite expanded. ring.
  - cbn [INR]. field.
Qed.
End Uniform.

(** Expand the powers of √3 (2u − 1). The fourth moment is 9/5. *)
Theorem uniform_moments_holds : Statements.uniform_moments.
Proof.
  intros U uniform. pose proof (uniform_quartic_mean uniform) as mean.
  pose proof (sqrt_sqrt 3 ltac:(lra)) as square. set (r := √3) in *. clearbody r.
  split; [| split; [| split; [| exists (9 / 5); split; [| lra]]]].
  - apply (mean (- r) (2 * r) 0 0 0 (fun u => r * (2 * u - 1))); intros; lra.
  - apply (mean 3 (-12) 12 0 0 (fun u => (r * (2 * u - 1)) ^ 2)); [intros u; ring [square] | lra].
  - apply (mean (-3 * r) (18 * r) (-36 * r) (24 * r) 0 (fun u => (r * (2 * u - 1)) ^ 3));
      [intros u; ring [square] | lra].
  - apply (mean 9 (-72) 216 (-288) 144 (fun u => (r * (2 * u - 1)) ^ 4));
      [intros u; ring [square] | lra].
Qed.
