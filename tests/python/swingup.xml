<!-- Cart-pole swing-up, from the constants of the DeepMind Control Suite (Tassa et al., 2018). -->
<mujoco>
  <option timestep="0.01" integrator="RK4">
    <flag contact="disable" warmstart="disable"/>
  </option>
  <worldbody>
    <body>
      <joint name="rail" type="slide" axis="1 0 0" limited="true" range="-1.8 1.8"
             solreflimit="0.08 1" damping="5e-4"/>
      <geom size="0.1" mass="1"/>
      <body>
        <joint axis="0 1 0" damping="2e-6"/>
        <geom type="capsule" fromto="0 0 0 0 0 1" size="0.045" mass="0.1"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="rail" gear="10"/>
  </actuator>
</mujoco>
