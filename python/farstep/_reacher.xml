<!-- The five-joint arm of Lambert et al. (2022), with the sizes of OpenAI Gym's reacher3d. -->
<mujoco model="reacher">
  <compiler angle="radian"/>
  <option timestep="0.002" integrator="RK4" gravity="0 0 0">
    <flag contact="disable"/>
  </option>
  <default>
    <joint limited="true" range="-3.14 3.14" damping="2"/>
    <geom type="box" pos="0 -0.25 0" size="0.05 0.25 0.05" mass="1"/>
    <motor gear="10" ctrllimited="true" ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="upper_arm" pos="0 0.25 0">
      <joint name="shoulder_z" axis="0 0 1"/>
      <joint name="shoulder_x" axis="1 0 0"/>
      <geom/>
      <body name="forearm" pos="0 -0.5 0">
        <joint name="elbow_z" axis="0 0 1"/>
        <geom/>
        <body name="hand" pos="0 -0.5 0">
          <joint name="wrist_z" axis="0 0 1"/>
          <joint name="wrist_x" axis="1 0 0"/>
          <geom/>
          <site name="tip" pos="0 -0.5 0"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="shoulder_z"/>
    <motor joint="shoulder_x"/>
    <motor joint="elbow_z"/>
    <motor joint="wrist_z"/>
    <motor joint="wrist_x"/>
  </actuator>
</mujoco>
