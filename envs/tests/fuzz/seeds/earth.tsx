<tileset name="earth" tilewidth="16" tileheight="16" objectalignment="bottomleft">
 <tile id="0" type="solid"/>
 <tile id="1" class="spike"><image source="spike.png" width="16" height="32"/></tile>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup>
 </tile>
</tileset>
